carl_sources(carl_core checkpoints.cpp device.cpp ranks.cpp spill.cpp)
