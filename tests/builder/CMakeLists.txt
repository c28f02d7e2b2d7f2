chaindag_test(builder_test
  SOURCES adjacent_accesses_test.cc chain_policy_test.cc expansions_test.cc float_opcodes_test.cc
          inline_asm_test.cc legalization_test.cc
  LIBRARIES chaindag_test_backend chaindag::x86_64)
