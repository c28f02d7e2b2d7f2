chaindag_layer(machine
  SOURCES function.cc print.cc verify.cc
  PUBLIC chaindag::target)
