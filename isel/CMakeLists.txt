chaindag_layer(isel
  SOURCES address_matcher.cc emitter.cc fold_checker.cc matcher.cc selector.cc uses.cc
  PUBLIC chaindag::machine)
