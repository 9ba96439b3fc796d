find_package(Catch2 REQUIRED)
set(CARL_SKIP_CODE 77)

# Tests spend their time in the back ends, so their own code is built for a quick compile.
add_library(carl_test_main STATIC main.cpp)
target_compile_definitions(carl_test_main PRIVATE CARL_SKIP_CODE=${CARL_SKIP_CODE})
target_compile_options(carl_test_main PUBLIC -O1)
target_link_libraries(carl_test_main PUBLIC Catch2::Catch2)

# carl_add_test(NAME COMMAND ... [ENVIRONMENT KEY=VALUE...])
function(carl_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${CARL_SKIP_CODE} ENVIRONMENT "${test_ENVIRONMENT}")
endfunction()

add_subdirectory(emulator)
add_subdirectory(kernels)
