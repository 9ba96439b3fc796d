carl_sources(carl_core read_network.cpp synthetic.cpp)
add_subdirectory(papers)
add_subdirectory(tables)
