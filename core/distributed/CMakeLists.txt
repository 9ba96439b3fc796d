carl_sources(carl_core ranks.cpp root_learner.cpp spill.cpp split_learner.cpp split_table.cpp worker.cpp)
