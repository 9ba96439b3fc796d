target_sources(carl_core PRIVATE bibliography.cpp json_papers.cpp)
