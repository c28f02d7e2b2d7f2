chaindag_layer(dag
  SOURCES dag.cc debug_entries.cc dot.cc editor.cc exceptions.cc module.cc opcode.cc phi_order.cc
          source_map.cc type.cc unit_mask.cc verify.cc
          text/declarations.cc text/exceptions.cc text/memory_reader.cc text/node_printer.cc
          text/node_reader.cc text/parse.cc text/print.cc text/scanner.cc
  PUBLIC absl::cord absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::span absl::status
         absl::statusor absl::strings absl::str_format)
