chaindag_layer(emit
  SOURCES asm_syntax.cc asm_text.cc code_bytes.cc data_buffer.cc debug_writer.cc exception_table.cc
          function_writer.cc module_writer.cc property_note.cc sections.cc text_streamer.cc
  PUBLIC chaindag::machine absl::statusor
  PRIVATE chaindag_llvm absl::btree absl::flat_hash_set absl::str_format)
