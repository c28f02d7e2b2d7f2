# Finds LLVM and Abseil.

# Distributions install several LLVMs side by side, so ask the right one where it is.
find_program(CHAINDAG_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(CHAINDAG_LLVM_CONFIG)
  execute_process(COMMAND "${CHAINDAG_LLVM_CONFIG}" --cmakedir
                  OUTPUT_VARIABLE chaindag_llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM 22.1 CONFIG REQUIRED HINTS "${chaindag_llvm_hint}")
find_package(absl CONFIG REQUIRED)

add_library(chaindag_llvm INTERFACE)
target_include_directories(chaindag_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(chaindag_llvm INTERFACE LLVMSupport)
