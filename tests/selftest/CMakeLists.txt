# --self-test on each platform, and the faults that it must find. tests/toy16 runs it on toy16.
foreach(platform x86_64 s390x thumbv6m thumbv7m m7 m23 m33 avr rv32 rv64)
  add_test(NAME selftest.${platform}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-self-test --platform ${platform}
                   --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness)
endforeach()
chaindag_lit_test(selftest.faults chaindag=$<TARGET_FILE:chaindag>)

# For scripts/mutate-descriptions, which builds the target `mutation_tools`.
set(toy16 ${PROJECT_SOURCE_DIR}/examples/toy16)
chaindag_add_backend(loose_toy16 DESCRIPTION ${toy16}/toy16.td NAMESPACE toy16
                     SOURCES ${toy16}/backend.cc)
chaindag_program(loose_compiler SOURCES loose_compiler.cc
                 LIBRARIES chaindag::driver chaindag::avr chaindag::riscv
                           chaindag::systemz chaindag::thumb
                           chaindag::x86_64 loose_toy16)
chaindag_quick_start(loose_compiler)
target_include_directories(loose_compiler PRIVATE ${toy16} ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(loose_compiler PRIVATE VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}")
file(GLOB simulator ${toy16}/sim/*.cc)
chaindag_program(quick_toy16_sim SOURCES ${simulator}
                 LIBRARIES absl::statusor absl::str_format absl::strings)
set_target_properties(loose_toy16 loose_compiler quick_toy16_sim PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(mutation_tools DEPENDS loose_compiler quick_toy16_sim)
# The linters read the example's sources as its own project builds them.
set_target_properties(loose_toy16 quick_toy16_sim PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
