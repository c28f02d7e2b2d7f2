chaindag_layer(check
  SOURCES chains.cc declared_accesses.cc events.cc flags.cc merges.cc order_checker.cc program.cc
          requests.cc rule.cc sequence.cc tracer.cc
  PUBLIC chaindag::alias chaindag::machine)
