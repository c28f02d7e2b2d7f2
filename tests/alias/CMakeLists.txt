chaindag_test(alias_test SOURCES alias_test.cc LIBRARIES chaindag::alias)
