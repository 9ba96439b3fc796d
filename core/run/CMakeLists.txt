carl_sources(carl_core check_batch.cpp checkpoints.cpp device.cpp device_check.cpp)
