add_library(carl_sampler STATIC)
carl_sources(carl_sampler alias_table.cpp array_file.cpp batch.cpp derived_paths.cpp graph.cpp hubs.cpp
  interruptible_mutex.cpp interruption.cpp parallel.cpp route.cpp schema.cpp stream.cpp walks.cpp)
target_link_libraries(carl_sampler PUBLIC carl_kernels fmt::fmt Threads::Threads tsl::robin_map)
