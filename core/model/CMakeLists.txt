carl_sources(carl_core ages.cpp arcs.cpp description.cpp naming.cpp network.cpp news.cpp node_content.cpp node_facts.cpp word_index.cpp)
