# carl_add_cpu_backend(NAME FLAGS...) builds the one source for one instruction set.
function(carl_add_cpu_backend name)
  add_library(carl_${name} OBJECT
    adam.cpp backend.cpp code_scan.cpp groups.cpp gru_backward.cpp gru_forward.cpp loss.cpp memory.cpp multiply.cpp
    product.cpp row_sum.cpp rows.cpp skip_gram.cpp softmax_loss.cpp sparse.cpp team.cpp top_k.cpp transformer.cpp)
  target_link_libraries(carl_${name} PUBLIC Eigen3::Eigen)
  # Eigen's rounding must depend on shapes alone. So it starts no threads, skips its path for tiny products
  # (which peels loops by address), and does not ask for cache sizes (which differ between a laptop's cores).
  target_compile_definitions(carl_${name} PRIVATE
    EIGEN_DONT_PARALLELIZE EIGEN_GEMM_TO_COEFFBASED_THRESHOLD=0 EIGEN_NO_CPUID)
  # Fused multiply-adds and vector square roots, but no licence to reorder sums or to forget NaN.
  target_compile_options(carl_${name} PUBLIC -ffp-contract=fast -fno-math-errno ${ARGN})
  carl_add_backend(${name} narrow_fp32.cpp)
  target_link_libraries(carl_backend_${name} PRIVATE carl_${name})
endfunction()

# carl_add_bf16_backend(NAME FLAGS...) adds NAME_bf16, which differs from NAME in one file.
function(carl_add_bf16_backend name)
  carl_add_backend(${name}_bf16 narrow_bf16.cpp)
  target_link_libraries(carl_backend_${name}_bf16 PRIVATE carl_${name})
  target_compile_options(carl_backend_${name}_bf16 PRIVATE ${ARGN})
endfunction()

carl_add_cpu_backend(cpu)
if(CARL_TESTS)
  carl_add_bf16_backend(cpu) # a stand-in for the instructions
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  carl_add_cpu_backend(cpu_avx2 -march=x86-64-v3)
  carl_add_cpu_backend(cpu_avx512 -march=x86-64-v4)
  carl_add_bf16_backend(cpu_avx512 -mavx512bf16)
  # Tools that read compile_commands.json need each file only once.
  set_target_properties(carl_cpu_avx2 carl_cpu_avx512 carl_backend_cpu_avx2 carl_backend_cpu_avx512
    carl_backend_cpu_avx512_bf16 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
