# Language level, warnings and the layout of the build tree.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It suspects any function that takes a temporary and returns a reference.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # libstdc++ 12's stable_sort calls a function that it has itself deprecated.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>)
endif()
if(CARL_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>) # `#pragma omp simd`, which needs no library
# Each program keeps only the functions that it calls.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-ffunction-sections>)
add_link_options($<HOST_LINK:LINKER:--gc-sections>)
# We use only LEMON's headers, and conda-forge's library of it would bring solvers under the GPL into a package.
add_link_options($<HOST_LINK:LINKER:--as-needed>)

set(CARL_WHOLE_LINK LINKER:--no-undefined)
if(CARL_SANITIZE)
  string(REPLACE address address,undefined checks ${CARL_SANITIZE})
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=${checks} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -D_GLIBCXX_ASSERTIONS -DNDEBUG")
  set(CARL_WHOLE_LINK "") # a module finds the sanitizer's runtime in the program
endif()

# carl_sources(TARGET FILE...) adds files that are compiled, and linted, as one unit, since most of a small file's
# time goes to the standard templates. So their private names must differ. The unit is the folder, or CARL_UNIT.
function(carl_sources target)
  if(NOT CARL_UNIT)
    get_filename_component(CARL_UNIT ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  endif()
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CARL_UNITY} UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${CARL_UNIT})
endfunction()

# carl_add_backend(NAME SOURCES...) makes the target carl_backend_NAME: a module that the programs in bin/
# find as ../lib/carl/NAME.so.
function(carl_add_backend name)
  add_library(carl_backend_${name} MODULE ${ARGN})
  set_target_properties(carl_backend_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/carl)
  # Templates of the standard library ignore the visibility preset; the script hides those too, so that code
  # built for one instruction set never stands in for another's.
  target_link_options(carl_backend_${name} PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/backend.map ${CARL_WHOLE_LINK})
endfunction()

# carl_read_files(VARIABLE FILE...) joins the files' texts, and has the build read them again when one changes.
function(carl_read_files variable)
  set(all "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()
