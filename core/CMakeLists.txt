add_library(carl_core STATIC
  config/config.cpp config/keys.cpp config/reference.cpp config/values.cpp config/yaml_file.cpp
  io/bibliography.cpp io/input_file.cpp io/json_papers.cpp io/npy.cpp io/output_file.cpp io/times.cpp
  io/word_vectors.cpp
  train/baselines.cpp train/holdout.cpp train/initial_weights.cpp train/learner.cpp train/memory_need.cpp
  train/problem.cpp train/schedule.cpp train/sizing.cpp train/step_batch.cpp train/step_loop.cpp train/train.cpp
  train/walk_plan.cpp
  ages.cpp device.cpp finish.cpp hub_fit.cpp infer.cpp model_load.cpp model_save.cpp node_content.cpp search.cpp
  synthetic.cpp)
target_link_libraries(carl_core
  PUBLIC carl_encoder
  PRIVATE ICU::uc OpenMP::OpenMP_CXX simdjson::simdjson yaml-cpp::yaml-cpp ZLIB::ZLIB)
