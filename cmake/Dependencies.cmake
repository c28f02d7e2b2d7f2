# Finds LLVM and Abseil.

include(${CMAKE_CURRENT_LIST_DIR}/LlvmHint.cmake)
find_package(LLVM 22.1 CONFIG REQUIRED HINTS "${chaindag_llvm_hint}")
if(NOT TARGET absl::status)  # A parent project may build its own.
  find_package(absl CONFIG REQUIRED)
endif()

# No public header includes LLVM's, so the installed package needs only its libraries.
add_library(chaindag_llvm INTERFACE)
target_include_directories(chaindag_llvm SYSTEM INTERFACE "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_link_libraries(chaindag_llvm INTERFACE LLVMSupport)
