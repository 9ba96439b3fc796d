carl_sources(carl_core aliases.cpp identities.cpp repeats.cpp spelling.cpp)
