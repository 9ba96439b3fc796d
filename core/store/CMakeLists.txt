carl_sources(carl_core checkpoint_format.cpp checksums.cpp destination.cpp model_load.cpp model_lock.cpp
  model_save.cpp)
