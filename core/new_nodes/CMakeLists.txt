carl_sources(carl_core growth.cpp infer.cpp model_index.cpp new_content.cpp new_records.cpp online_update.cpp
  outside_growth.cpp placement.cpp summary.cpp)
