chaindag_test(machine_test
  SOURCES liveness_test.cc machine_test.cc
  LIBRARIES chaindag::machine chaindag_test_machine)
