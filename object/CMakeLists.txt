chaindag_layer(object
  SOURCES llvm_assembler.cc mc_file.cc object_streamer.cc objects.cc relaxation.cc replay.cc
          described/described.cc described/grammar.cc described/instruction_reader.cc
          described/matcher.cc described/mc_backend.cc described/mc_machine.cc
          described/mc_parser.cc
  PUBLIC chaindag::emit
  PRIVATE chaindag_llvm LLVMMC LLVMMCParser LLVMTargetParser)
target_include_directories(chaindag_object PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
