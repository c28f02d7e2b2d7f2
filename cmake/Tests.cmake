find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests are many and quick, so their build time counts for more than their run time.
set(CHAINDAG_TEST_OPTIMISATION -O0 CACHE STRING "The flag that overrides the build type's in tests")

if(CHAINDAG_PRECOMPILE_HEADERS)
  chaindag_header_set(test HEADERS <gmock/gmock.h> LIBRARIES GTest::gmock_main)
  target_compile_options(chaindag_test_headers PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
endif()

# chaindag_test(NAME SOURCES ... LIBRARIES ...)
#
# Declares a GoogleTest program, each of whose tests CTest runs, under the label "unit".
function(chaindag_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  target_compile_options(${name} PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
  chaindag_warnings(${name})
  chaindag_use_header_set(${name} test)
  gtest_discover_tests(${name} PROPERTIES LABELS unit)
endfunction()

find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# chaindag_lit_test(NAME [PARAMETER=VALUE...])
#
# Declares a test that runs lit on this folder. Its lit.cfg gets llvm_tools and scratch too.
function(chaindag_lit_test name)
  set(parameters ${ARGN} llvm_tools=${LLVM_TOOLS_BINARY_DIR} scratch=${CMAKE_CURRENT_BINARY_DIR})
  list(TRANSFORM parameters PREPEND "--param;")
  add_test(NAME ${name} COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR} ${parameters})
endfunction()

# The fixture "package" installs this build into CHAINDAG_TEST_PREFIX.
set(CHAINDAG_TEST_PREFIX ${PROJECT_BINARY_DIR}/prefix)
add_test(NAME package.clear COMMAND ${CMAKE_COMMAND} -E rm -rf ${CHAINDAG_TEST_PREFIX})
add_test(NAME package.install
         COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${CHAINDAG_TEST_PREFIX})
set_tests_properties(package.clear package.install PROPERTIES FIXTURES_SETUP package)
set_tests_properties(package.install PROPERTIES DEPENDS package.clear)

# What another project needs to link this build's libraries, which may hold sanitizers.
set(CHAINDAG_TEST_TOOLCHAIN
    "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
    "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
    "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}"
    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")

# chaindag_test_project(NAME SOURCE_DIR FOLDER [OPTIONS -Dname=value...])
#
# Declares the test NAME.build, which builds the CMake project in FOLDER, unoptimised, against the
# installed package alone. Tests that use the result require the fixture NAME, and find it in
# ${NAME_BINARY_DIR}. scripts/lint reads that build's compilation database too.
function(chaindag_test_project name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE_DIR" "OPTIONS")
  cmake_path(ABSOLUTE_PATH arg_SOURCE_DIR NORMALIZE)
  set(binary_dir ${PROJECT_BINARY_DIR}/projects/${name})
  set(options ${CHAINDAG_TEST_TOOLCHAIN})
  list(TRANSFORM options APPEND " -Wall -Wextra -Wno-missing-field-initializers"
       REGEX "^-DCMAKE_CXX_FLAGS=")
  add_test(NAME ${name}.build
           COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${arg_SOURCE_DIR} ${binary_dir}
                   --build-generator ${CMAKE_GENERATOR} --build-noclean
                   --build-options ${options} -DCMAKE_PREFIX_PATH=${CHAINDAG_TEST_PREFIX}
                   -DCMAKE_COMPILE_WARNING_AS_ERROR=${CMAKE_COMPILE_WARNING_AS_ERROR}
                   -DCMAKE_EXPORT_COMPILE_COMMANDS=ON ${arg_OPTIONS})
  set_tests_properties(${name}.build PROPERTIES FIXTURES_REQUIRED package FIXTURES_SETUP ${name}
                       LABELS projects)
  set(${name}_BINARY_DIR ${binary_dir} PARENT_SCOPE)
endfunction()
