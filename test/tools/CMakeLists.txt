carl_add_tests(tools answers_test.cpp assign_keep_test.cpp assign_declared_test.cpp assign_test.cpp
  commands_test.cpp edges_test.cpp further_test.cpp losses_test.cpp
  process_test.cpp reading_test.cpp)
target_link_libraries(carl_test_tools PRIVATE carl_command carl_api)

foreach(part OneMachine Namespaces)
  string(TOLOWER ${part} name)
  carl_add_test(ranks_${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.py ${PROJECT_BINARY_DIR} ${part})
endforeach()

carl_add_test(broken_gpu COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/gpu_test.py ${PROJECT_BINARY_DIR})
foreach(test broken_gpu ranks_onemachine)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT TMPDIR=${PROJECT_BINARY_DIR}) # they run programs there
endforeach()

if(CARL_PYTHON)
  # The tests import the package as its wheel holds it, from build/python.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(site ${PROJECT_BINARY_DIR}/python)
  add_test(NAME python_install COMMAND sh -c [[rm -rf "$2" && "$0" --install "$1" --component python --prefix "$2"]]
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${site})
  carl_add_test(python COMMAND ${Python_EXECUTABLE} -B -m pytest -p no:cacheprovider -rs ${CMAKE_CURRENT_SOURCE_DIR}/python
    ENVIRONMENT PYTHONPATH=${site} CARL_DATA_DIR=${CARL_DATA_DIR} CUDA_VISIBLE_DEVICES=)
  set_tests_properties(python_install PROPERTIES FIXTURES_SETUP package)
  set_tests_properties(python PROPERTIES FIXTURES_REQUIRED package)
endif()
