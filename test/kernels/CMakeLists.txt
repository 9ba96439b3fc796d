add_library(carl_test_harness STATIC harness.cpp)
target_link_libraries(carl_test_harness PUBLIC carl_kernels carl_test_main)

add_executable(carl_test_kernels
  cases.cpp checks.cpp device.cpp reference_gru.cpp reference_losses.cpp reference_rows.cpp
  reference_transformer.cpp)
carl_sources(carl_test_kernels
  adam_test.cpp backend_test.cpp code_scan_test.cpp gru_test.cpp loss_test.cpp multiply_test.cpp random_test.cpp rows_test.cpp
  skip_gram_test.cpp softmax_test.cpp transformer_test.cpp)
target_link_libraries(carl_test_kernels PRIVATE carl_test_harness)

foreach(module cpu cpu_avx2 cpu_avx512 cpu_bf16 cpu_avx512_bf16)
  if(TARGET carl_backend_${module})
    carl_add_test(kernels_${module} COMMAND carl_test_kernels ENVIRONMENT CARL_TEST_BACKEND=${module})
  endif()
endforeach()
