chaindag_test(sched_test
  SOURCES random_blocks_test.cc scheduler_test.cc
  LIBRARIES chaindag::sched chaindag_test_machine)
