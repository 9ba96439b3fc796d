carl_add_tests(faults checkpoint_test.cpp process_test.cpp store_test.cpp)
set(tests faults)
foreach(module cuda cuda_emulated)
  carl_add_test(faults_${module} COMMAND carl_test_faults [any_backend]
    ENVIRONMENT CARL_TEST_BACKEND=${module} OMP_WAIT_POLICY=passive)
  list(APPEND tests faults_${module})
endforeach()
# These tests flush thousands of small files, which on a disk would be most of their time.
if(IS_DIRECTORY /dev/shm)
  set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT TMPDIR=/dev/shm)
endif()
