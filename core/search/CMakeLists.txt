carl_sources(carl_core finder.cpp judged_queries.cpp linked.cpp queries.cpp reasons.cpp searcher.cpp)
