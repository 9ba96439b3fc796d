carl_sources(carl_core citations.cpp matching.cpp works.cpp)
