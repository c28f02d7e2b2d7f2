chaindag_layer(testing
  DESCRIPTION test_machine.td
  SOURCES activation.cc bits.cc interpreter.cc lanes.cc matchers.cc stages.cc test_backend.cc
  PUBLIC chaindag::check chaindag::regalloc chaindag::sched GTest::gmock
  PRIVATE chaindag_llvm)
