# All but platform/ is also built for the CPU, by test/emulator.
set(sources
  adam.cu backend.cpp context.cpp gaussian_loss.cu gru.cu gru_float.cu gru_half.cu multiply.cpp queue.cpp
  random.cu rows.cu scratch_sizes.cpp segmented_sum.cu skip_gram.cu softmax_loss.cu sparse_rows.cu top_k.cu
  transformer.cu triplet_loss.cu)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY CARL_CUDA_SOURCES ${sources})

if(NOT CARL_CUDA)
  return()
endif()

function(carl_without_cuda level reason)
  if(CARL_CUDA STREQUAL REQUIRED)
    unset(CMAKE_CUDA_COMPILER CACHE) # so that the next attempt looks again
    message(FATAL_ERROR "${reason}, so the CUDA code cannot be compiled. Install NVIDIA's CUDA toolkit 12.1 or "
      "later, from https://developer.nvidia.com/cuda-downloads, and put the folder of its nvcc on PATH or name the "
      "program in CUDACXX. Compiling needs no GPU and no driver.")
  endif()
  message(${level} "${reason}: building for the CPU alone")
endfunction()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  carl_without_cuda(STATUS "There is no working nvcc")
  return()
endif()

# sm_80's code also runs on sm_86 and sm_89, and the driver compiles sm_90's PTX for newer cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.1)
  carl_without_cuda(WARNING "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is older than 12.1")
  return()
endif()
find_package(CUDAToolkit REQUIRED)
# CMake before 3.25.2 does not know this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

carl_add_backend(cuda ${sources} platform/device.cu platform/sort.cu)
set_target_properties(carl_backend_cuda PROPERTIES CUDA_STANDARD 20 CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(carl_backend_cuda PRIVATE CUDA::cublas)

# Relaxed constexpr lets kernels use std::array, std::min and the like.
# Warning 554 overlooks the constraint on the conversions in kernels/view.h.
set(options --expt-relaxed-constexpr --diag-suppress=554
  -Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
if(CARL_WERROR)
  list(APPEND options --Werror=all-warnings)
endif()
target_compile_options(carl_backend_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")
