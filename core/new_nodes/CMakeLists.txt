carl_sources(carl_core arrival.cpp growth.cpp infer.cpp new_content.cpp online_update.cpp placement.cpp)
