// The tables that carl_assign writes. docs/reference/assign.md gives their columns.
#pragma once

#include "core/assign/assign.h"
#include "core/io/output_file.h"

namespace carl {

/// Of scores.csv. A larger round gives each paper an equal share of them, for its best members and its own.
inline constexpr Index kMostScores = 5'000'000;

/// For every pair that has no conflict.
bool has_room_for_all_scores(const Outcome& outcome);
/// Has `add_row` append a line for each pair of a file of scores, and finishes the file.
void write_score_rows(const Outcome& outcome, const std::function<void(Pairing, std::string&)>& add_row,
                      OutputFile& file);

void write_scores(const Round& round, const Outcome& outcome, const std::filesystem::path& path);
void write_changes(const Outcome& outcome, const std::filesystem::path& path);
void write_unmatched(const Round& round, const std::filesystem::path& path);
void write_assignment(const Round& round, const Outcome& outcome, const std::filesystem::path& path);
void write_conflicts(const Round& round, const Outcome& outcome, const std::filesystem::path& path);

}  // namespace carl
