carl_sources(carl_core record_tables.cpp staged_files.cpp vector_files.cpp)
