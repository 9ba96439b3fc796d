carl_sources(carl_core finder.cpp fit_of_text.cpp judged_queries.cpp linked.cpp named_nodes.cpp neighbourhood.cpp
  queries.cpp reason_lines.cpp reasons.cpp scope.cpp screening.cpp searcher.cpp seeds_by_topic.cpp selection.cpp)
