carl_sources(carl_core aliases.cpp author_ids.cpp directory.cpp identities.cpp record_view.cpp repeats.cpp
  same_paper.cpp)
