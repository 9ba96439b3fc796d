carl_sources(carl_core ages.cpp arcs.cpp description.cpp keywords.cpp model.cpp naming.cpp network.cpp news.cpp node_content.cpp
  node_facts.cpp split.cpp word_index.cpp)
