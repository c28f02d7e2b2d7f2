# With CHAINDAG_PRECOMPILE_HEADERS, the libraries' headers are parsed once and not for each file.
# Each set holds only what nearly all of its users include anyway, so as not to hide a missing
# #include.

# Declares the set NAME, as a library that others borrow it from. They must be compiled alike.
function(chaindag_header_set name)
  cmake_parse_arguments(arg "" "" "HEADERS;LIBRARIES" ${ARGN})
  set(target chaindag_${name}_headers)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cc)
  target_link_libraries(${target} PRIVATE absl::status ${arg_LIBRARIES})
  target_precompile_headers(${target} PRIVATE
    <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h>
    <absl/container/inlined_vector.h> <absl/status/status.h> ${arg_HEADERS})
endfunction()

function(chaindag_use_header_set target name)
  if(CHAINDAG_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM chaindag_${name}_headers)
    # GCC 12 then merges the methods of InlinedVectors that differ in size, and finds the smaller
    # vector out of bounds.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)
  endif()
endfunction()

if(CHAINDAG_PRECOMPILE_HEADERS)
  chaindag_header_set(core)
  chaindag_header_set(ir HEADERS <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
                      LIBRARIES chaindag_llvm)
  chaindag_position_independent(chaindag_core_headers)
  chaindag_position_independent(chaindag_ir_headers)
endif()
