# The emulator: a Device and the kernels' primitives, in plain C++.
add_library(carl_emulator STATIC device.cpp faults.cpp fiber.cpp libraries.cpp memory.cpp tensor_core.cpp
  threads.cpp)
target_include_directories(carl_emulator BEFORE PUBLIC include)
# Kernels read shared memory and registers under more than one type, and g++ does not know `#pragma unroll`.
target_compile_options(carl_emulator PUBLIC -fno-strict-aliasing -Wno-unknown-pragmas)
target_link_libraries(carl_emulator PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# The real back end's source, built against it.
get_property(sources GLOBAL PROPERTY CARL_CUDA_SOURCES)
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
carl_add_backend(cuda_emulated ${sources})
target_include_directories(carl_backend_cuda_emulated BEFORE PRIVATE include)
target_compile_options(carl_backend_cuda_emulated PRIVATE -O2)
target_link_libraries(carl_backend_cuda_emulated PRIVATE carl_emulator)

add_executable(carl_test_emulator emulator_test.cpp)
target_include_directories(carl_test_emulator BEFORE PRIVATE include)
target_link_libraries(carl_test_emulator PRIVATE carl_emulator carl_test_main)
carl_add_test(emulator COMMAND carl_test_emulator)

add_executable(carl_test_step_counts $<TARGET_OBJECTS:carl_backend_cuda_emulated>)
carl_sources(carl_test_step_counts step_counts_test.cpp whole_run_test.cpp)
target_link_libraries(carl_test_step_counts PRIVATE carl_emulator carl_test_support)
carl_add_test(step_counts COMMAND carl_test_step_counts)
carl_add_test(step_counts_real COMMAND carl_test_step_counts [real])

# Cases aimed at the CUDA back end's own thresholds, with the references and checks of test/kernels.
add_executable(carl_test_cuda cuda_test.cpp
  "$<FILTER:$<TARGET_OBJECTS:carl_test_kernels>,EXCLUDE,_test\\.cpp|/unity_>")
add_dependencies(carl_test_cuda carl_test_kernels)
target_link_libraries(carl_test_cuda PRIVATE carl_test_harness)

foreach(module ${CARL_GPU_MODULES})
  foreach(suite kernels cuda)
    string(REPLACE cuda paths name ${suite})
    carl_add_test(${name}_${module} COMMAND carl_test_${suite}
      ENVIRONMENT CARL_TEST_BACKEND=${module} CARL_TEST_HALF=0)
    carl_add_test(${name}_${module}_half COMMAND carl_test_${suite}
      ENVIRONMENT CARL_TEST_BACKEND=${module} CARL_TEST_HALF=1)
  endforeach()
endforeach()
# A card without the instructions of sm_80 has to fall back on fp32, within less shared memory.
carl_add_test(paths_cuda_emulated_sm75 COMMAND carl_test_cuda [gru]
  ENVIRONMENT CARL_TEST_BACKEND=cuda_emulated CARL_TEST_HALF=1 CARL_EMULATED_CARD=sm_75)
