chaindag_layer(emit
  SOURCES asm_syntax.cc asm_text.cc code_bytes.cc data_buffer.cc exception_table.cc
          function_writer.cc module_writer.cc property_note.cc sections.cc text_streamer.cc
          dwarf/code_entries.cc dwarf/debug_writer.cc dwarf/dwarf_expression.cc
          dwarf/global_entries.cc dwarf/lists.cc dwarf/scope_tree.cc dwarf/unit.cc
  PUBLIC chaindag::machine absl::statusor
  PRIVATE chaindag_llvm absl::btree absl::flat_hash_set absl::str_format)
target_include_directories(chaindag_emit PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
