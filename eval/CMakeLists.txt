add_library(carl_evaluation STATIC)
carl_sources(carl_evaluation charts.cpp classes.cpp classifier.cpp experiment.cpp hold_out.cpp k_means.cpp labels.cpp
  leak.cpp links.cpp lists.cpp multinomial.cpp network_files.cpp paper_tasks.cpp plans.cpp
  questions.cpp relation_tasks.cpp report.cpp report_figures.cpp results.cpp results_json.cpp runner.cpp samples.cpp
  score.cpp split.cpp test_files.cpp test_set.cpp vectors.cpp)
target_compile_options(carl_evaluation PRIVATE -O2)
target_compile_definitions(carl_evaluation PRIVATE CARL_VERSION="${PROJECT_VERSION}" EIGEN_DONT_PARALLELIZE)
target_link_libraries(carl_evaluation PUBLIC carl_core PRIVATE OpenMP::OpenMP_CXX)
