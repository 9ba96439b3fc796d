carl_add_tests(answers commands_test.cpp new_nodes_test.cpp search_test.cpp)

carl_add_test(python_example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh python ${PROJECT_BINARY_DIR})
carl_add_test(installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh installed ${PROJECT_BINARY_DIR}
  ENVIRONMENT CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}")
