chaindag_test(calls_test
  SOURCES convention_test.cc tail_call_test.cc va_arg_test.cc
  LIBRARIES chaindag_test_backend chaindag::systemz chaindag::thumb chaindag::x86_64)
