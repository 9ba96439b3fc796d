carl_sources(carl_core given_nodes.cpp read_network.cpp synthetic.cpp)
add_subdirectory(papers)
add_subdirectory(tables)
