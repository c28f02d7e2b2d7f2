chaindag_test(thumb_test
  SOURCES optional_def_test.cc staged_compiler.cc
  LIBRARIES chaindag::thumb chaindag::regalloc chaindag::sched)
target_include_directories(thumb_test PRIVATE ${PROJECT_SOURCE_DIR}/codegen)
target_compile_definitions(thumb_test PRIVATE
  RUN_ON_BOARD="${PROJECT_SOURCE_DIR}/scripts/run-on-board"
  CALL_EACH="${CMAKE_CURRENT_SOURCE_DIR}/call_each.c")

if(TARGET chaindag)
  find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
  add_test(NAME thumb
           COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}
                   --param chaindag=$<TARGET_FILE:chaindag>
                   --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
                   --param scratch=${CMAKE_CURRENT_BINARY_DIR})
endif()
