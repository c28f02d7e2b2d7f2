# The functions that declare our libraries and programs.

function(chaindag_warnings target)
  # GCC 12 takes the spare room in an absl::InlinedVector for a read of uninitialised memory.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endfunction()

# chaindag_layer(NAME SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
#
# Declares the library chaindag::NAME. Only its include/ folder is visible to those who link it.
function(chaindag_layer name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(chaindag_${name} STATIC ${arg_SOURCES})
  add_library(chaindag::${name} ALIAS chaindag_${name})
  target_include_directories(chaindag_${name} PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(chaindag_${name} PUBLIC cxx_std_20)
  target_link_libraries(chaindag_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  chaindag_warnings(chaindag_${name})
endfunction()

# chaindag_program(NAME SOURCES ... LIBRARIES ...)
#
# Declares a program that lands in the build's bin/ folder.
function(chaindag_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  chaindag_warnings(${name})
endfunction()

# chaindag_tablegen(TARGET FILE.td NAMESPACE)
#
# Compiles a machine description into TARGET. Its sources can then include "FILE.td.h", which
# declares NAMESPACE::Tables() and names each register, class, address mode and instruction.
function(chaindag_tablegen target description namespace)
  get_filename_component(stem ${description} NAME)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${stem})
  file(GLOB siblings CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.td)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${output}.h ${output}.cc
    COMMAND chaindag-tblgen ${CMAKE_CURRENT_SOURCE_DIR}/${description}
            -I ${CHAINDAG_VOCABULARY_DIR} --namespace ${namespace} -o ${output}
    DEPENDS chaindag-tblgen ${siblings} ${CHAINDAG_VOCABULARY_DIR}/chaindag/target/machine.td
    COMMENT "Reading ${description}")
  target_sources(${target} PRIVATE ${output}.h ${output}.cc)
  target_include_directories(${target} SYSTEM PUBLIC
                             $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/generated>)
endfunction()

set(CHAINDAG_VOCABULARY_DIR ${PROJECT_SOURCE_DIR}/target/include CACHE INTERNAL "")
