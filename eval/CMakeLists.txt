add_library(carl_evaluation STATIC)
carl_sources(carl_evaluation api.cpp charts.cpp classes.cpp classifier.cpp cluster_scores.cpp experiment.cpp f1.cpp
  labels.cpp leak.cpp links.cpp lists.cpp network_files.cpp paper_tasks.cpp plans.cpp published_split.cpp
  questions.cpp relation_tasks.cpp report.cpp report_figures.cpp results.cpp results_json.cpp runner.cpp samples.cpp
  score.cpp split.cpp test_files.cpp test_set.cpp vectors.cpp)
target_compile_options(carl_evaluation PRIVATE -O2)
target_compile_definitions(carl_evaluation PRIVATE CARL_VERSION="${PROJECT_VERSION}" EIGEN_DONT_PARALLELIZE)
target_link_libraries(carl_evaluation PUBLIC carl_api)

# The installed library. It exports carl.h and nothing else, so its users need none of our dependencies' headers.
# Its structs may grow with each release, and so does its file's name.
add_library(carl SHARED $<TARGET_OBJECTS:carl_api> $<TARGET_OBJECTS:carl_evaluation>)
target_link_libraries(carl PRIVATE carl_core)
target_link_options(carl PRIVATE LINKER:--exclude-libs,ALL ${CARL_WHOLE_LINK})
target_compile_features(carl INTERFACE cxx_std_17)
set_target_properties(carl PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
