carl_sources(carl_core ages.cpp node_content.cpp node_facts.cpp)
