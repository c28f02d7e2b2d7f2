chaindag_test(builder_test
  SOURCES adjacent_accesses_test.cc chain_policy_test.cc legalization_test.cc
  LIBRARIES chaindag_test_backend)
