chaindag_test(isel_test
  SOURCES folding_test.cc memory_order_test.cc
  LIBRARIES chaindag_test_backend)
