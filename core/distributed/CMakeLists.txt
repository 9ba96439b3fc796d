carl_sources(carl_core ranks.cpp spill.cpp split_learner.cpp split_table.cpp)
