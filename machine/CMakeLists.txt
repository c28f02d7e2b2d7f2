chaindag_layer(machine
  SOURCES flow.cc function.cc instr_sink.cc liveness.cc print.cc verify.cc
  PUBLIC chaindag::target)
