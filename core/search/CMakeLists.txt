target_sources(carl_core PRIVATE finder.cpp linked.cpp names.cpp searcher.cpp)
