carl_sources(carl_core checkpoints.cpp device.cpp)
