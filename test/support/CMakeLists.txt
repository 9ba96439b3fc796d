# Tests spend their time in the back ends, so their own code is built for a quick compile.
add_library(carl_test_main STATIC main.cpp)
target_compile_definitions(carl_test_main PUBLIC CARL_SKIP_CODE=${CARL_SKIP_CODE})
target_compile_options(carl_test_main PUBLIC $<$<CONFIG:Release>:-O1>)
target_link_libraries(carl_test_main PUBLIC Catch2::Catch2)

add_library(carl_test_outcomes STATIC outcomes.cpp)

add_library(carl_test_support STATIC real_data.cpp support.cpp workbooks.cpp)
target_link_libraries(carl_test_support PUBLIC carl_core carl_test_harness carl_test_outcomes PRIVATE zip::zip)
target_compile_definitions(carl_test_support PUBLIC CARL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CARL_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CARL_DATA_DIR="${CARL_DATA_DIR}")

carl_add_tests(skip skip_test.cpp)
