chaindag_layer(check
  SOURCES branches.cc chains.cc declared_accesses.cc events.cc flags.cc merges.cc order_checker.cc
          program.cc replay.cc requests.cc rule.cc sequence.cc tracer.cc
  PUBLIC chaindag::alias chaindag::machine)
