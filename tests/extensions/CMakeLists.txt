chaindag_test(extensions_test
  SOURCES hooks_test.cc irregular_test.cc own_pass_test.cc target_node_test.cc
  LIBRARIES chaindag_test_backend chaindag::avr chaindag::testing)
