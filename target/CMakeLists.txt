chaindag_layer(target
  SOURCES description_files.cc expansion_effects.cc expansion_reader.cc extension.cc
          instruction_reader.cc model_reader.cc node_reader.cc own_names.cc pattern_form.cc
          pattern_order.cc pattern_reader.cc pattern_tree.cc reader.cc records.cc table_writer.cc
          target.cc transform_reader.cc
  PUBLIC chaindag::dag
  PRIVATE chaindag_llvm LLVMTableGen)
