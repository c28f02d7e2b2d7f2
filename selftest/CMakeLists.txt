chaindag_layer(selftest
  SOURCES self_test.cc subject.cc
          probes/flags.cc probes/instance.cc probes/occupants.cc probes/operands.cc
          probes/probe_builder.cc probes/scaffold.cc probes/search.cc
          expected/arithmetic.cc expected/cases.cc expected/evaluator.cc expected/samples.cc
          program/code.cc program/jumps.cc program/runner.cc program/tables.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag::isel chaindag::sched chaindag_llvm)
target_include_directories(chaindag_selftest PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
