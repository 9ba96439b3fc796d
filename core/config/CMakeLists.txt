carl_sources(carl_core checks.cpp config.cpp ignored_keys.cpp keys.cpp values.cpp writing.cpp yaml_file.cpp)
