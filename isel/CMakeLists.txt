chaindag_layer(isel
  SOURCES address_matcher.cc address_updates.cc emitter.cc explainer.cc fold_checker.cc matcher.cc
          selector.cc updating_pattern.cc uses.cc
  PUBLIC chaindag::machine
  PRIVATE chaindag::alias absl::str_format)
