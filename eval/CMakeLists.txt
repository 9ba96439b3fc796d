# The rest take little time to run, and are built for a quick compile.
set(hot classifier.cpp links.cpp questions.cpp score.cpp)
set(rest
  charts.cpp experiment.cpp hold_out.cpp leak.cpp network_files.cpp paper_tasks.cpp plans.cpp raw_texts.cpp
  records.cpp relation_tasks.cpp report.cpp report_figures.cpp results.cpp results_json.cpp runner.cpp sameness.cpp
  samples.cpp split.cpp test_files.cpp test_set.cpp vectors.cpp)
add_library(carl_evaluation STATIC ${hot} ${rest})
set_source_files_properties(${rest} PROPERTIES COMPILE_OPTIONS -O1)
target_compile_definitions(carl_evaluation PRIVATE CARL_VERSION="${PROJECT_VERSION}")
target_link_libraries(carl_evaluation PUBLIC carl_core PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
