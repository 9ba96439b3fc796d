carl_sources(carl_core find_topics.cpp k_means.cpp labels.cpp merging.cpp subjects.cpp title_terms.cpp votes.cpp)
