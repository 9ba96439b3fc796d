carl_sources(carl_core addresses.cpp builder.cpp filter.cpp intake.cpp known.cpp lookup.cpp name_index.cpp
  node_records.cpp read_network.cpp reading_summary.cpp)
foreach(part citations identity revision)
  add_subdirectory(${part})
endforeach()
