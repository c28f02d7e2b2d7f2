chaindag_test(check_test
  SOURCES check_test.cc mutation_test.cc
  LIBRARIES chaindag::check chaindag::testing chaindag::systemz chaindag::thumb chaindag::x86_64)
