chaindag_test(front_end_test
  SOURCES misuse_test.cc random_calls_test.cc variables_test.cc
  LIBRARIES chaindag_test_backend chaindag::avr chaindag::riscv
            chaindag::systemz chaindag::thumb chaindag::x86_64)
