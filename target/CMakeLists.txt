chaindag_layer(target
  SOURCES description_files.cc extension.cc instruction_reader.cc model_reader.cc pattern_form.cc
          pattern_order.cc pattern_reader.cc pattern_tree.cc reader.cc records.cc
          table_writer.cc target.cc
  PUBLIC chaindag::dag
  PRIVATE chaindag_llvm LLVMTableGen)
