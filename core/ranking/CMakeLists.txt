carl_sources(carl_core feature_extractor.cpp feature_schema.cpp features.cpp path_propagation.cpp query.cpp ranker.cpp
  scorer_fit.cpp)
