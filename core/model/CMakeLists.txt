carl_sources(carl_core ages.cpp arcs.cpp compact_vectors.cpp description.cpp hash_index.cpp keyword_weights.cpp
  keywords.cpp lazy_matrix.cpp mention.cpp model.cpp network.cpp news.cpp node_content.cpp node_facts.cpp
  packed_records.cpp public_rows.cpp records.cpp split.cpp topics.cpp vector_math.cpp word_index.cpp)
