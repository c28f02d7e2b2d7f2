chaindag_layer(target
  SOURCES target.cc
          reader/description_files.cc reader/expansion_effects.cc reader/expansion_reader.cc
          reader/extension.cc reader/instruction_reader.cc reader/model_reader.cc
          reader/node_reader.cc reader/own_names.cc reader/pattern_form.cc reader/pattern_order.cc
          reader/pattern_reader.cc reader/pattern_tree.cc reader/reader.cc reader/records.cc
          reader/table_writer.cc reader/transform_reader.cc
  PUBLIC chaindag::dag
  PRIVATE chaindag_llvm LLVMTableGen)
