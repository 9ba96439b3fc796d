carl_sources(carl_core given_nodes.cpp synthetic.cpp synthetic_prose.cpp)
foreach(part formats names tables affiliations)
  add_subdirectory(${part})
endforeach()
