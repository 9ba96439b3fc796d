carl_sources(carl_core affinity.cpp assign.cpp boilerplate.cpp changes.cpp committee.cpp conflicts.cpp coverage.cpp
  declarations.cpp earlier_round.cpp entry_items.cpp flow.cpp institutions.cpp lift.cpp members.cpp pair_files.cpp
  pair_table.cpp report.cpp result_files.cpp result_folder.cpp roles.cpp roster.cpp round_index.cpp submissions.cpp
  summary.cpp uploads.cpp)
