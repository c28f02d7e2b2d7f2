chaindag_test(thumb_test
  SOURCES optional_def_test.cc staged_compiler.cc
  LIBRARIES chaindag::thumb chaindag::regalloc chaindag::sched)
target_include_directories(thumb_test PRIVATE ${PROJECT_SOURCE_DIR}/codegen)
target_compile_definitions(thumb_test PRIVATE
  RUN_ON_BOARD="${PROJECT_SOURCE_DIR}/scripts/run-on-board"
  CALL_EACH="${CMAKE_CURRENT_SOURCE_DIR}/call_each.c")

if(TARGET chaindag)
  chaindag_lit_test(thumb chaindag=$<TARGET_FILE:chaindag>)
endif()
