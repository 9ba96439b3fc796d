carl_sources(carl_core edges.cpp record_changes.cpp remaining_names.cpp revision.cpp revision_summary.cpp rows.cpp
  succession.cpp table_changes.cpp)
