target_sources(carl_core PRIVATE config.cpp keys.cpp reference.cpp values.cpp yaml_file.cpp)
