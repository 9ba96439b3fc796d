carl_add_tests(io io/cells_test.cpp io/files_test.cpp io/json_test.cpp)
target_link_libraries(carl_test_io PRIVATE ZLIB::ZLIB)
carl_add_tests(config config/config_test.cpp)
carl_add_tests(read read/bibliography_test.cpp read/formats_test.cpp read/identity_test.cpp read/merge_errors_test.cpp
  read/sources_test.cpp read/threads_test.cpp
  read/affiliations_test.cpp read/author_list_test.cpp read/homonyms_test.cpp read/other_formats_test.cpp read/tables_test.cpp)
carl_add_tests(store store/mapping_test.cpp store/store_test.cpp)
carl_add_tests(finish finish/communities_test.cpp finish/finish_test.cpp)
carl_add_tests(new_nodes new_nodes/content_test.cpp new_nodes/new_nodes_test.cpp)
carl_add_tests(search search/ranking_test.cpp search/search_test.cpp
  ranking/cosines_test.cpp ranking/features_test.cpp)
carl_add_tests(train train/ranking_test.cpp distributed/split_test.cpp train/train_test.cpp train/validation_test.cpp)
carl_add_tests(resume resume/checkpoint_test.cpp)
carl_add_tests(pretrained pretrained/encoder_test.cpp)
carl_add_tests(assign assign/flow_test.cpp assign/institutions_test.cpp assign/spellings_test.cpp)
carl_add_tests(export export/files_test.cpp)
carl_add_tests(map map/map_test.cpp topics/topics_test.cpp)

# Cases that may be skipped are hidden, and have tests of their own.
foreach(part io read train)
  carl_add_test(${part}_real COMMAND carl_test_${part} [real])
endforeach()
carl_add_test(export_browser COMMAND carl_test_export [browser])

add_executable(carl_test_step)
carl_sources(carl_test_step run/device_check_test.cpp train/step_test.cpp)
target_link_libraries(carl_test_step PRIVATE carl_test_support)
carl_add_test(step_gradients COMMAND carl_test_step [differences])
carl_add_test(step_cpu COMMAND carl_test_step [against_cpu] ENVIRONMENT CARL_TEST_BACKEND=cpu)
foreach(module cpu_bf16 cpu_avx512_bf16)
  carl_add_test(step_${module} COMMAND carl_test_step [against_cpu] ENVIRONMENT CARL_TEST_BACKEND=${module})
  carl_add_test(pretrained_${module} COMMAND carl_test_pretrained [any_backend] ENVIRONMENT CARL_TEST_BACKEND=${module})
endforeach()
foreach(module ${CARL_GPU_MODULES})
  carl_add_test(step_${module} COMMAND carl_test_step ENVIRONMENT CARL_TEST_BACKEND=${module})
  carl_add_test(step_${module}_half COMMAND carl_test_step [against_cpu],[device_check]
    ENVIRONMENT CARL_TEST_BACKEND=${module} CARL_TEST_HALF=1)
  carl_add_test(pretrained_${module} COMMAND carl_test_pretrained [any_backend] ENVIRONMENT CARL_TEST_BACKEND=${module})
  carl_add_test(resume_${module} COMMAND carl_test_resume [any_backend] ENVIRONMENT CARL_TEST_BACKEND=${module})
endforeach()

carl_add_test(hub COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/pretrained/hub_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

if(NOT CARL_SANITIZE) # such a build needs the sanitizer's library
  carl_add_test(archive COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/api/examples.sh ${PROJECT_BINARY_DIR}
    ENVIRONMENT CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} CXX=${CMAKE_CXX_COMPILER})
  set_property(TEST archive APPEND PROPERTY ENVIRONMENT TMPDIR=${PROJECT_BINARY_DIR}) # it runs programs there
endif()
