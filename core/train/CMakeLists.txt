carl_sources(carl_core baselines.cpp further.cpp further_weights.cpp
  holdout.cpp initial_weights.cpp learner.cpp memory_need.cpp ranking_fit.cpp
  rehearsal.cpp schedule.cpp scorer_fit.cpp sentences.cpp
  sizing.cpp skip_gram_trainer.cpp split_learner.cpp split_table.cpp
  step_batch.cpp step_limits.cpp step_loop.cpp train.cpp training_data.cpp walk_plan.cpp)
