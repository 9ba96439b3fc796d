carl_sources(carl_core homonyms.cpp spelling.cpp)
