chaindag_layer(driver
  SOURCES command_line.cc driver.cc heap.cc images.cc input.cc inspection.cc
          last_words.cc machine_choice.cc output.cc pipeline_listing.cc
          self_test.cc
          view/excerpts.cc view/graphviz.cc view/layers.cc view/markup.cc view/page.cc
  PUBLIC chaindag::codegen chaindag::image chaindag::selftest
  PRIVATE chaindag::importer chaindag_llvm LLVMAsmParser LLVMBitReader LLVMCore
          LLVMTargetParser absl::str_format)
target_compile_definitions(chaindag_driver PRIVATE CHAINDAG_VERSION="${PROJECT_VERSION}")
