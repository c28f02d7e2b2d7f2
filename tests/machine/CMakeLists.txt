chaindag_test(machine_test SOURCES machine_test.cc LIBRARIES chaindag::machine chaindag_test_machine)
