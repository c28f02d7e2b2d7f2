chaindag_add_backend(chaindag_timed_machine
  DESCRIPTION timed_machine.td NAMESPACE chaindag::timed_machine)

chaindag_test(sched_test
  SOURCES post_ra_test.cc random_blocks_test.cc scheduler_test.cc
  LIBRARIES chaindag::sched chaindag_test_machine chaindag_timed_machine)
target_compile_definitions(sched_test PRIVATE
  CHAINDAG_VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}"
  CHAINDAG_TIMED_MACHINE="${CMAKE_CURRENT_SOURCE_DIR}/timed_machine.td")
