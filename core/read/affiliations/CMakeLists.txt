carl_sources(carl_core affiliation_parts.cpp affiliation_terms.cpp)
