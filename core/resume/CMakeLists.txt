carl_sources(carl_core checkpoint_file.cpp checkpoint_format.cpp run_key.cpp)
