chaindag_test_project(recipes SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/recipes)
chaindag_lit_test(recipes.programs chaindag=${recipes_BINARY_DIR}/recipes-cc)
set_tests_properties(recipes.programs PROPERTIES FIXTURES_REQUIRED recipes)
