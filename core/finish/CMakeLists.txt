carl_sources(carl_core finish.cpp hub_fit.cpp outside_works.cpp)
