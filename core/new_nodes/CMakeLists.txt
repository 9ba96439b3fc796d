carl_sources(carl_core infer.cpp model_index.cpp new_content.cpp new_records.cpp online_update.cpp
  placement.cpp summary.cpp update.cpp)
