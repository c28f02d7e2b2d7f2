# The package's one public function.

# Policies are recorded with the function, so it behaves the same under a caller's older ones.
cmake_policy(VERSION 3.24)

# chaindag_add_backend(TARGET DESCRIPTION FILE.td NAMESPACE NAME [SOURCES ...])
#
# Declares the static library TARGET, which links chaindag::codegen and holds the tables of the
# machine that FILE.td describes. Its sources, and those who link it, can include "FILE.td.h",
# which declares NAME::Tables() and names each register, class, address mode and instruction.
function(chaindag_add_backend target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;NAMESPACE" "SOURCES")
  if(NOT DEFINED arg_DESCRIPTION OR NOT DEFINED arg_NAMESPACE OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
            "usage: chaindag_add_backend(TARGET DESCRIPTION FILE.td NAMESPACE NAME [SOURCES ...])")
  endif()
  add_library(${target} STATIC ${arg_SOURCES})
  chaindag_describe(${target} "${arg_DESCRIPTION}" "${arg_NAMESPACE}")
  target_link_libraries(${target} PUBLIC chaindag::codegen)
endfunction()

# Adds the tables of one description to the target.
function(chaindag_describe target file namespace)
  cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE description)
  cmake_path(GET description FILENAME name)
  get_property(vocabulary GLOBAL PROPERTY CHAINDAG_VOCABULARY_DIR)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}")
  set(stem "${folder}/${name}")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${stem}.h" "${stem}.cc"
    COMMAND chaindag::chaindag-tblgen "${description}" -I "${vocabulary}"
            --namespace "${namespace}" -o "${stem}" -d "${stem}.d"
    DEPENDS chaindag::chaindag-tblgen "${description}"
    DEPFILE "${stem}.d"
    COMMENT "Reading ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.h" "${stem}.cc")
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()
