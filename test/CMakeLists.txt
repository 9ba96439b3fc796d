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

add_library(carl_test_outcomes STATIC outcomes.cpp)
add_executable(carl_test_sampler)
carl_sources(carl_test_sampler sampler/batch_test.cpp sampler/walks_test.cpp)
target_link_libraries(carl_test_sampler PRIVATE carl_sampler carl_test_main carl_test_outcomes)
if(CARL_SANITIZE STREQUAL "thread")
  # The OpenMP runtime is not built with the sanitizer; LLVM's Archer reports its barriers instead.
  file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
  cmake_path(GET compiler PARENT_PATH llvm_bin)
  find_library(CARL_ARCHER archer HINTS ${llvm_bin}/../lib REQUIRED)
  set(thread_checks OMP_TOOL_LIBRARIES=${CARL_ARCHER} TSAN_OPTIONS=ignore_noninstrumented_modules=1)
endif()
carl_add_test(sampler COMMAND carl_test_sampler ENVIRONMENT OMP_WAIT_POLICY=passive ${thread_checks})

add_library(carl_test_support STATIC support.cpp)
target_link_libraries(carl_test_support PUBLIC carl_core carl_test_harness carl_test_outcomes)

set(CARL_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real data for the tests; they skip without it")
add_executable(carl_test_engine)
carl_sources(carl_test_engine encoder/words_test.cpp core/config_test.cpp core/model_test.cpp core/readers_test.cpp
  core/real_data_test.cpp core/train_test.cpp tools/commands_test.cpp)
target_compile_definitions(carl_test_support PUBLIC CARL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CARL_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CARL_DATA_DIR="${CARL_DATA_DIR}")
target_link_libraries(carl_test_engine PRIVATE carl_test_support ZLIB::ZLIB)
foreach(part encoder config io train model commands real)
  carl_add_test(${part} COMMAND carl_test_engine [${part}] ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

# carl_add_tests(NAME SOURCE...) makes the program carl_test_NAME, and one test that runs it.
function(carl_add_tests name)
  add_executable(carl_test_${name})
  carl_sources(carl_test_${name} ${ARGN})
  target_link_libraries(carl_test_${name} PRIVATE carl_test_support)
  carl_add_test(${name} COMMAND carl_test_${name} ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

add_executable(carl_test_step core/step_test.cpp)
target_link_libraries(carl_test_step PRIVATE carl_test_support)
carl_add_test(step_gradients COMMAND carl_test_step [differences])
carl_add_test(step_cpu COMMAND carl_test_step [against_cpu] ENVIRONMENT CARL_TEST_BACKEND=cpu OMP_WAIT_POLICY=passive)
foreach(module cuda cuda_emulated)
  carl_add_test(step_${module} COMMAND carl_test_step ENVIRONMENT CARL_TEST_BACKEND=${module} OMP_WAIT_POLICY=passive)
  carl_add_test(step_${module}_half COMMAND carl_test_step [against_cpu]
    ENVIRONMENT CARL_TEST_BACKEND=${module} CARL_TEST_HALF=1 OMP_WAIT_POLICY=passive)
endforeach()
add_subdirectory(faults)
add_subdirectory(answers)
add_subdirectory(papers)
add_subdirectory(tables)
add_subdirectory(export)
add_subdirectory(eval)
add_subdirectory(fuzz)
