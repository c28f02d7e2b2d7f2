chaindag_layer(testing
  DESCRIPTION test_machine.td
  SOURCES activation.cc bits.cc interpreter.cc matchers.cc stages.cc test_backend.cc
  PUBLIC chaindag::check chaindag::regalloc chaindag::sched GTest::gmock
  PRIVATE chaindag::selftest chaindag_llvm)
# The arithmetic's header uses LLVM's types, so it is not among the installed ones.
target_include_directories(chaindag_testing PRIVATE ${PROJECT_SOURCE_DIR}/selftest)
