carl_sources(carl_core checksums.cpp destination.cpp folder_lock.cpp history_files.cpp losses.cpp merges.cpp
  model_load.cpp model_save.cpp ranking_files.cpp search_index.cpp string_files.cpp topic_files.cpp upgrade.cpp)
