carl_sources(carl_core backend_options.cpp checks.cpp config.cpp ignored_keys.cpp keys.cpp values.cpp writing.cpp yaml_file.cpp)
