chaindag_layer(emit
  SOURCES asm_text.cc debug_writer.cc function_writer.cc module_writer.cc sections.cc
  PUBLIC chaindag::machine absl::statusor
  PRIVATE chaindag_llvm absl::btree absl::flat_hash_set absl::str_format)
