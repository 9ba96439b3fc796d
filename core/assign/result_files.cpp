#include "core/assign/result_files.h"

#include <fmt/format.h>

#include "core/ranking/top_k.h"
#include "core/text/strings.h"

namespace carl {

namespace {

/// The paper's own members, and the best of the others that have no conflict, by falling score.
std::vector<int> scored_members(const Outcome& outcome, Index paper, Index most) {
  const std::span<const float> row = outcome.problem.scores.row(paper);
  const std::vector<int>& own = outcome.assignment[paper];
  const auto is_other = [&](Row member) {
    return row[member] != kConflict && std::ranges::count(own, member) == 0;
  };
  std::vector<int> members = own;
  for (const ScoredRow& other :
       top_rows(row, std::max<Index>(most - std::ssize(own), 1), TopK::kAnyScore, is_other))
    members.push_back(other.row);
  std::ranges::sort(members, {}, [&](int member) { return std::pair(-row[member], member); });
  return members;
}

std::string csv_row(std::initializer_list<std::string_view> cells) {
  std::string row;
  for (const std::string_view cell : cells) {
    row += safe_csv_cell(cell);
    row += ',';
  }
  row.back() = '\n';
  return row;
}

}  // namespace

bool has_room_for_all_scores(const Outcome& outcome) {
  const std::vector<float>& scores = outcome.problem.scores.values;
  return std::ssize(scores) - std::ranges::count(scores, kConflict) <= kMostScores;
}

void write_score_rows(const Outcome& outcome, const std::function<void(Pairing, std::string&)>& add_row,
                      OutputFile& file) {
  const HostMatrix& scores = outcome.problem.scores;
  const Index most = has_room_for_all_scores(outcome) ? scores.cols : kMostScores / scores.rows;
  for (int paper = 0; paper < scores.rows; ++paper) {
    std::string lines;
    for (const int member : scored_members(outcome, paper, most)) add_row({paper, member}, lines);
    file.write(lines);
  }
  file.flush();
}

void write_scores(const Round& round, const Outcome& outcome, const std::filesystem::path& path) {
  std::vector<std::string> ids, labels;
  ids.reserve(round.papers.size());
  labels.reserve(round.members.size());
  for (const Paper& paper : round.papers) ids.push_back(safe_csv_cell(paper.id));
  for (const Member& member : round.members) labels.push_back(safe_csv_cell(member.label));
  OutputFile file(path);
  file.write("paper,reviewer,score\n");
  const auto add_row = [&](Pairing pairing, std::string& lines) {
    const auto [paper, member] = pairing;
    lines +=
        fmt::format("{},{},{:.6f}\n", ids[paper], labels[member], outcome.problem.scores.row(paper)[member]);
  };
  write_score_rows(outcome, add_row, file);
}

void write_changes(const Outcome& outcome, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write("paper,reviewer,email,change,cause\n");
  for (const PairChange& one : outcome.changes)
    file.write(csv_row({one.paper, one.reviewer, one.email, name_of(one.kind), one.cause}));
  file.flush();
}

void write_unmatched(const Round& round, const std::filesystem::path& path) {
  OutputFile file(path);
  file.write("file,line,entry,cause\n");
  for (const Unmatched& one : round.unmatched)
    file.write(csv_row({one.where.file.string(), std::to_string(one.where.line), one.entry, one.cause}));
  file.flush();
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
        causes.emplace_back(name_of(next->cause));
        details.push_back(next->detail);
      }
      file.write(csv_row({round.papers[paper].id, round.members[member].label, some_of(causes, "; "),
                          some_of(details, "; ")}));
    }
  }
  file.flush();
}

}  // namespace carl
