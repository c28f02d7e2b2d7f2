chaindag_layer(image
  SOURCES decoder.cc disassembler.cc elf_object.cc formats.cc linker.cc listing.cc map.cc
          placement.cc symbol_table.cc
  PUBLIC chaindag::object
  PRIVATE chaindag_llvm LLVMObject absl::str_format)
