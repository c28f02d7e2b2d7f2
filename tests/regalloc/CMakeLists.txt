chaindag_test(regalloc_test
  SOURCES allocator_test.cc checker_test.cc
  LIBRARIES chaindag_test_backend)
# The checker's header is private to its layer.
target_include_directories(regalloc_test PRIVATE ${PROJECT_SOURCE_DIR}/regalloc)
