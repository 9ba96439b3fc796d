carl_sources(carl_core evidence.cpp finder.cpp flows.cpp keywords.cpp linked.cpp names.cpp plan.cpp queries.cpp
  query.cpp questions.cpp ranker.cpp reasons.cpp searcher.cpp)
