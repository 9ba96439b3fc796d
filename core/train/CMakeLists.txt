carl_sources(carl_core baselines.cpp checkpoint_file.cpp fingerprint.cpp holdout.cpp initial_weights.cpp learner.cpp
  memory_need.cpp problem.cpp schedule.cpp sizing.cpp step_batch.cpp step_loop.cpp train.cpp walk_plan.cpp)
