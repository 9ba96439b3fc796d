carl_sources(carl_core given_nodes.cpp known.cpp read_network.cpp synthetic.cpp synthetic_prose.cpp)
foreach(part formats identity papers tables)
  add_subdirectory(${part})
endforeach()
