chaindag_test_project(consumer SOURCE_DIR consumer)

foreach(route install archive fetch)
  add_test(NAME package.outside.${route}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-package ${route}
                   --build-dir ${PROJECT_BINARY_DIR} ${CHAINDAG_TEST_TOOLCHAIN})
endforeach()
