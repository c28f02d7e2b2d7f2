chaindag_test(dag_test SOURCES dag_test.cc text_test.cc LIBRARIES chaindag::testing)
target_compile_definitions(dag_test PRIVATE
  CHAINDAG_STORED_DAGS="${CMAKE_CURRENT_SOURCE_DIR}/stored")

chaindag_program(dag_round_trip
  SOURCES round_trip.cc
  LIBRARIES chaindag::importer chaindag::thumb chaindag::x86_64 chaindag_llvm LLVMIRReader)
target_compile_options(dag_round_trip PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
file(GLOB cases CONFIGURE_DEPENDS ../cases/*/*.ll)
add_test(NAME dag.round_trip COMMAND dag_round_trip ${cases})

# Every build compiles the fuzzer's entry point, so that it keeps up and is linted.
add_library(dag_parse_fuzzer_entry OBJECT parse_fuzzer.cc)
target_link_libraries(dag_parse_fuzzer_entry PRIVATE chaindag::dag)

# It has a copy of the DAG layer, built with the sanitizers. Only clang can make it.
get_target_property(sources chaindag_dag SOURCES)
get_target_property(libraries chaindag_dag LINK_LIBRARIES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/dag/)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(dag_parse_fuzzer EXCLUDE_FROM_ALL parse_fuzzer.cc ${sources})
target_include_directories(dag_parse_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/dag/include)
target_link_libraries(dag_parse_fuzzer PRIVATE ${libraries})
target_compile_options(dag_parse_fuzzer PRIVATE ${sanitizers})
target_link_options(dag_parse_fuzzer PRIVATE ${sanitizers})
set_target_properties(dag_parse_fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
