cmake_minimum_required(VERSION 3.22)
project(carl VERSION 0.1.0 LANGUAGES CXX)

option(CARL_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(CARL_TESTS "Build the tests" ON)
option(CARL_WERROR "Treat compiler warnings as errors" OFF)
set(CARL_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

# A folder may use only the folders before it.
add_subdirectory(kernels)
add_subdirectory(sampler)
add_subdirectory(encoder)
add_subdirectory(core)
add_subdirectory(eval)
add_subdirectory(tools)
add_subdirectory(bench)
if(CARL_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
include(cmake/Install.cmake)
