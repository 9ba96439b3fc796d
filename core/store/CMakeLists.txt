target_sources(carl_core PRIVATE checkpoint_format.cpp checksums.cpp destination.cpp model_load.cpp
  model_lock.cpp model_save.cpp)
