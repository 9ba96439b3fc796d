carl_sources(carl_core staged_files.cpp vector_files.cpp)
