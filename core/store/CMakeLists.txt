carl_sources(carl_core checksums.cpp destination.cpp history_files.cpp losses.cpp merges.cpp model_load.cpp folder_lock.cpp model_save.cpp ranking_files.cpp
  string_files.cpp upgrade.cpp)
