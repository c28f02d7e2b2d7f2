chaindag_test(testing_test SOURCES testing_test.cc LIBRARIES chaindag::testing)
