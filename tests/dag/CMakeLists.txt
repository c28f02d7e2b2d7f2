chaindag_test(dag_test SOURCES dag_test.cc text_test.cc LIBRARIES chaindag::testing)
target_compile_definitions(dag_test PRIVATE
  CHAINDAG_STORED_DAGS="${CMAKE_CURRENT_SOURCE_DIR}/stored")
