carl_sources(carl_core checks.cpp config.cpp keys.cpp values.cpp writing.cpp yaml_file.cpp)
