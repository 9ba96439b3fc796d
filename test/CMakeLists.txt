find_package(Catch2 REQUIRED)
set(CARL_SKIP_CODE 77)
set(CARL_QUICK_TESTS config encoder fuzz_seeds io sampler search store)

set(CARL_GPU_MODULES cuda_emulated)
if(TARGET carl_backend_cuda)
  list(APPEND CARL_GPU_MODULES cuda) # without a driver, its tests show as skipped
endif()

# carl_add_test(NAME COMMAND ... [ENVIRONMENT KEY=VALUE...])
function(carl_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  if(IS_DIRECTORY /dev/shm) # some flush thousands of small files, which on a disk would be most of their time
    list(APPEND test_ENVIRONMENT TMPDIR=/dev/shm)
  endif()
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${CARL_SKIP_CODE} ENVIRONMENT "${test_ENVIRONMENT}")
  if(name IN_LIST CARL_QUICK_TESTS)
    set_property(TEST ${name} PROPERTY LABELS quick)
  endif()
endfunction()

# carl_add_tests(NAME SOURCE...) makes the program carl_test_NAME, and one test that runs it.
function(carl_add_tests name)
  add_executable(carl_test_${name})
  carl_sources(carl_test_${name} ${ARGN})
  target_link_libraries(carl_test_${name} PRIVATE carl_test_support)
  carl_add_test(${name} COMMAND carl_test_${name})
endfunction()

# Beside a folder for each of the code's, there are the shared helpers, the CUDA emulator and the fuzz targets.
foreach(part support emulator kernels sampler encoder core eval tools bench fuzz)
  add_subdirectory(${part})
endforeach()

# What .ci/run runs again under the address sanitizer: the target builds the tests that have the label "quick".
add_custom_target(carl_quick_tests)
add_dependencies(carl_quick_tests carl_own_backends)
foreach(name ${CARL_QUICK_TESTS})
  add_dependencies(carl_quick_tests carl_test_${name})
endforeach()
