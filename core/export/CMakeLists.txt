carl_sources(carl_core bibliography.cpp record_tables.cpp staged_files.cpp topic_report.cpp topic_summaries.cpp
  topic_tables.cpp vector_files.cpp)
