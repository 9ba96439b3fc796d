carl_sources(carl_core finder.cpp linked.cpp names.cpp searcher.cpp)
