carl_sources(carl_core checksums.cpp destination.cpp model_load.cpp model_lock.cpp model_save.cpp)
