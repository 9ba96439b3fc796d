carl_sources(carl_core finish.cpp hub_fit.cpp hub_pull.cpp outside_works.cpp propagation.cpp)
