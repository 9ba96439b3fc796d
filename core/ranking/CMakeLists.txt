carl_sources(carl_core cosines.cpp exact_nearest.cpp feature_extractor.cpp feature_schema.cpp features.cpp
  logistic_regression.cpp path_propagation.cpp query.cpp ranker.cpp scorer_fit.cpp top_k.cpp)
