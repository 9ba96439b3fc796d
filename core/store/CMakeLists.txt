target_sources(carl_core PRIVATE model_load.cpp model_save.cpp)
