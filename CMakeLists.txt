cmake_minimum_required(VERSION 3.22)
project(carl VERSION 0.8.0 LANGUAGES CXX)

set(CARL_CUDA ON CACHE STRING "ON builds the CUDA back end if nvcc is found, REQUIRED fails if it is not, or OFF")
option(CARL_MPI "Build the modules for several ranks, if MPI is found" ON)
option(CARL_PYTHON "Build the Python package, which needs nanobind" OFF)
option(CARL_TESTS "Build the tests" ON)
option(CARL_UNITY "Compile a folder or several as one unit; OFF makes a whole build slower and a small change quicker" ON)
option(CARL_WERROR "Treat compiler warnings as errors" OFF)
set(CARL_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real data for the tests and the benchmarks")
set(CARL_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")

# pip shows nothing of a build unless it fails, so this goes straight to the terminal, if there is one.
if(SKBUILD)
  execute_process(ERROR_QUIET COMMAND sh -c
    "printf '\\nCompiling CARL, which takes up to ten minutes on two cores. pip -v shows its progress.\\n' >/dev/tty")
endif()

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
