chaindag_test(dag_test SOURCES dag_test.cc LIBRARIES chaindag::dag)
