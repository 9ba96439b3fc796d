carl_sources(carl_core ages.cpp arcs.cpp description.cpp keywords.cpp mention.cpp model.cpp network.cpp news.cpp node_content.cpp
  node_facts.cpp packed_records.cpp public_rows.cpp records.cpp split.cpp word_index.cpp)
