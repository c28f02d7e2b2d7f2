chaindag_layer(machine
  SOURCES flow.cc function.cc print.cc verify.cc
  PUBLIC chaindag::target)
