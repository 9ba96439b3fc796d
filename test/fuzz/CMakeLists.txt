# The parsers' fuzz targets. Every build replays their seeds; a build with CARL_SANITIZE=address under clang also
# makes carl_fuzz, which test/fuzz/fuzz.sh runs.
add_library(carl_fuzz_targets STATIC targets.cpp)
target_link_libraries(carl_fuzz_targets PUBLIC carl_test_support)
carl_add_tests(fuzz_seeds seeds_test.cpp)
target_link_libraries(carl_test_fuzz_seeds PRIVATE carl_fuzz_targets)

if(CARL_SANITIZE STREQUAL "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(carl_core PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(carl_fuzz main.cpp)
  target_link_libraries(carl_fuzz PRIVATE carl_fuzz_targets)
  target_link_options(carl_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(carl_fuzz OBJECT main.cpp) # so that it is compiled and linted everywhere
endif()
