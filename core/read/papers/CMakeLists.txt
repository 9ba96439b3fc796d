carl_sources(carl_core bibliography.cpp catalogue.cpp directory.cpp filter.cpp matching.cpp works.cpp)
