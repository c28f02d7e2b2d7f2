chaindag_layer(dag
  SOURCES dag.cc dot.cc module.cc opcode.cc print.cc source_map.cc type.cc verify.cc
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::span absl::status
         absl::statusor absl::strings absl::str_format)
