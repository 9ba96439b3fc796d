carl_sources(carl_core aliases.cpp author_ids.cpp directory.cpp identities.cpp mention_groups.cpp record_view.cpp
  repeats.cpp shared_coauthors.cpp same_paper.cpp)
