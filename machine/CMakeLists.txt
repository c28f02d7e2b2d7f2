chaindag_layer(machine
  SOURCES editor.cc flow.cc function.cc instr_sink.cc liveness.cc print.cc replacement.cc
          transform.cc verify.cc
  PUBLIC chaindag::target)
