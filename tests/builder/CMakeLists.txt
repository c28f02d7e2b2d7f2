chaindag_test(builder_test
  SOURCES chain_policy_test.cc legalization_test.cc
  LIBRARIES chaindag_test_backend)
