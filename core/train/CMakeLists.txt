carl_sources(carl_core choices.cpp further.cpp further_weights.cpp initial_weights.cpp learner.cpp list_measure.cpp
  memory_need.cpp movement.cpp optimise.cpp proxy.cpp ranking_fit.cpp row_request.cpp schedule.cpp sentences.cpp sizing.cpp
  skip_gram_presets.cpp skip_gram_trainer.cpp spectral_start.cpp step_batch.cpp step_limits.cpp step_loop.cpp
  train.cpp training_data.cpp validation.cpp walk_plan.cpp)
