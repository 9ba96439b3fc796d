#include "core/assign/result_files.h"

#include <fmt/format.h>

#include "core/io/output_file.h"
#include "core/io/strings.h"
#include "core/ranking/top_k.h"

namespace carl {

bool write_scores(const Round& round, const Outcome& outcome, const std::filesystem::path& path, Index most) {
  const HostMatrix& scores = outcome.problem.scores;
  const bool whole = std::ssize(scores.values) - std::ranges::count(scores.values, kConflict) <= most;
  std::vector<std::string> labels;
  labels.reserve(round.members.size());
  for (const Member& member : round.members) labels.push_back(safe_csv_cell(member.label));
  OutputFile file(path);
  file.write("paper,reviewer,score\n");
  for (Index paper = 0; paper < scores.rows; ++paper) {
    const std::span<const float> row = scores.row(paper);
    const std::vector<int>& own = outcome.assignment[paper];
    const auto is_other = [&](Row member) {
      return row[member] != kConflict && std::ranges::count(own, member) == 0;
    };
    std::vector<int> members = own;
    const Index others = whole ? scores.cols : std::max<Index>(most / scores.rows - std::ssize(own), 1);
    for (const ScoredRow& other : top_rows(row, others, TopK::kAnyScore, is_other))
      members.push_back(other.row);
    std::ranges::sort(members, {}, [&](int member) { return std::pair(-row[member], member); });
    const std::string id = safe_csv_cell(round.papers[paper].id);
    std::string lines;
    for (const int member : members) lines += fmt::format("{},{},{:.6f}\n", id, labels[member], row[member]);
    file.write(lines);
  }
  file.flush();
  return whole;
}

void write_assignment(const Round& round, const Outcome& outcome, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write("paper,reviewer,score,email,title,reason\n");
  for (std::size_t place = 0; place < round.papers.size(); ++place) {
    const Paper& paper = round.papers[place];
    for (std::size_t i = 0; const int number : outcome.assignment[place]) {
      const Member& member = round.members[number];
      file.write(fmt::format("{},{},{:.6f},{},{},{}\n", safe_csv_cell(paper.id), safe_csv_cell(member.label),
                             outcome.problem.scores.row(static_cast<Index>(place))[number],
                             safe_csv_cell(member.email), safe_csv_cell(paper.title),
                             safe_csv_cell(outcome.reasons[place][i++])));
    }
  }
  file.flush();
}

void write_conflicts(const Round& round, const Outcome& outcome, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write("paper,reviewer,cause,detail\n");
  for (std::size_t paper = 0; paper < round.papers.size(); ++paper) {
    const std::vector<Conflict>& conflicts = outcome.conflicts[paper];
    for (auto next = conflicts.begin(); next != conflicts.end();) {
      const int member = next->member;
      std::vector<std::string> causes, details;
      for (; next != conflicts.end() && next->member == member; ++next) {
        causes.emplace_back(kCauseNames[static_cast<int>(next->cause)]);
        details.push_back(next->detail);
      }
      file.write(fmt::format("{},{},{},{}\n", safe_csv_cell(round.papers[paper].id),
                             safe_csv_cell(round.members[member].label), safe_csv_cell(some_of(causes, "; ")),
                             safe_csv_cell(some_of(details, "; "))));
    }
  }
  file.flush();
}

}  // namespace carl
