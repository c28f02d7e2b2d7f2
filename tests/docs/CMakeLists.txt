find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs.match_the_code
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py)
add_test(NAME docs.links COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
add_test(NAME docs.tour COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tour_test.py
                                --chaindag $<TARGET_FILE:chaindag>)

set(tutorial ${PROJECT_SOURCE_DIR}/examples/tutorial)
chaindag_test_project(tutorial SOURCE_DIR ${tutorial})
chaindag_lit_test(tutorial.programs tutorial=${tutorial} built=${tutorial_BINARY_DIR})
set_tests_properties(tutorial.programs PROPERTIES FIXTURES_REQUIRED tutorial)
