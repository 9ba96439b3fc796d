target_sources(carl_core PRIVATE checks.cpp config.cpp keys.cpp values.cpp writing.cpp yaml_file.cpp)
