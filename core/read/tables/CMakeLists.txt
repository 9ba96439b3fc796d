carl_sources(carl_core columns.cpp edge_layout.cpp edge_list.cpp edge_shapes.cpp
  edge_table.cpp node_list.cpp read_tables.cpp spellings.cpp time_span.cpp)
