# Sets chaindag_llvm_hint to the folder of LLVM's CMake package.

# Distributions install several LLVMs side by side, so ask the right one where it is.
find_program(chaindag_llvm_config NAMES llvm-config-22 llvm-config NO_CACHE)
if(chaindag_llvm_config)
  execute_process(COMMAND "${chaindag_llvm_config}" --cmakedir
                  OUTPUT_VARIABLE chaindag_llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
