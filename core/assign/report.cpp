#include "core/assign/report.h"

#include <fmt/format.h>

#include "core/assign/lift.h"
#include "core/assign/summary.h"
#include "core/io/report_page.h"
#include "core/ranking/top_k.h"

namespace carl {
namespace {

struct ReportSection {
  /// The cells are HTML.
  void add(std::initializer_list<std::string> cells, const std::string& anchor = "") {
    std::string& row = rows.emplace_back(anchor.empty() ? "<tr>" : fmt::format("<tr id={}>", anchor));
    for (const std::string& cell : cells) row += fmt::format("<td>{}</td>", cell);
    row += "</tr>\n";
  }

  [[nodiscard]] std::string html(int number) const {
    std::string text = fmt::format("<h2 id=s{}>{}</h2>\n<p>{}</p>\n<table><tr>", number, title, explanation);
    for (const auto& [heading, percent] : columns)
      text += fmt::format(R"(<th style="width: {}%">{}</th>)", percent, heading);
    text += "</tr>\n";
    for (const std::string& row : rows) text += row;
    return text + "</table>\n";
  }

  std::string_view title, explanation;
  std::vector<std::pair<std::string_view, int>> columns;  ///< with their shares of the width
  std::vector<std::string> rows{};
};

class ReportWriter {
 public:
  ReportWriter(const Round& round, const Outcome& outcome)
      : round_(round),
        outcome_(outcome),
        loads_(loads_of(outcome.assignment, std::ssize(round.members))),
        most_weak_(std::clamp<std::size_t>(round.papers.size() / 50, 10, 100)) {}

  [[nodiscard]] ReportSection changes() const {
    ReportSection section{"Changes",
                          "Every other pair is as it was in the kept round.",
                          {{"Submission", 40}, {"Reviewer", 18}, {"Change", 9}, {"Cause", 33}}};
    if (!round_.earlier) return section;
    TextMap<int> places;
    for (int place = 0; const Paper& paper : round_.papers) places[paper.id] = place++;
    std::vector<const PairChange*> changed;
    for (const PairChange& one : outcome_.changes) {
      if (one.kind != PairChange::Kind::kept) changed.push_back(&one);
    }
    const auto place_of = [&](const PairChange* one) { return value_or(places, one->paper, kNotInRound); };
    std::ranges::stable_sort(changed, {}, place_of);
    for (const PairChange* one : changed) {
      section.add({place_of(one) == kNotInRound ? page_text(one->paper) : paper_link(place_of(one)),
                   page_text(one->reviewer), std::string(name_of(one->kind)), page_text(one->cause)});
    }
    return section;
  }

  [[nodiscard]] ReportSection weakest_papers() const {
    ReportSection section = paper_section("Weakest submissions",
                                          "Their reviewers have the lowest mean affinity. Where the next "
                                          "best are weak too, look for an outside reviewer.");
    if (round_.papers.size() <= most_weak_) return section;
    const std::vector<int> papers = worst_served_first(outcome_);
    for (const int paper : std::span(papers).first(most_weak_))
      section.add({paper_link(paper), reviewers_of(paper), next_best(paper)});
    return section;
  }

  [[nodiscard]] ReportSection weakest_pairs() const {
    ReportSection section{"Weakest pairs",
                          "The pairs of the lowest affinity come first. An affinity runs from 0 to 1, so "
                          "compare it with the next best.",
                          {{"Submission", 32}, {"Reviewer and affinity", 45}, {"Next best", 23}}};
    std::vector<std::tuple<double, int, std::size_t>> pairs;
    for (int paper = 0; paper < std::ssize(round_.papers); ++paper) {
      for (std::size_t seat = 0; const int member : outcome_.assignment[paper])
        pairs.emplace_back(fit_of(outcome_.problem, {paper, member}), paper, seat++);
    }
    std::ranges::sort(pairs);
    for (const auto& [fit, paper, seat] : std::span(pairs).first(std::min(pairs.size(), most_weak_)))
      section.add({paper_link(paper), reviewer_in(paper, seat), next_best(paper)});
    return section;
  }

  [[nodiscard]] ReportSection uncovered_topics() const {
    constexpr std::size_t kMostGaps = 25;
    constexpr std::size_t kExamples = 3;
    ReportSection section{
        "Uncovered topics",
        "These words stand in the titles or keywords of several poorly served submissions, and too "
        "few members have ever used them.",
        {{"Word", 20}, {"Submissions", 12}, {"Members", 10}, {"For example", 58}}};
    for (const Gap& gap : std::span(outcome_.gaps).first(std::min(outcome_.gaps.size(), kMostGaps))) {
      std::string examples;
      for (const int paper : std::span(gap.papers).first(std::min(gap.papers.size(), kExamples)))
        examples += fmt::format("<div>{}</div>", paper_link(paper));
      section.add(
          {page_text(gap.topic), std::to_string(gap.papers.size()), std::to_string(gap.members), examples});
    }
    return section;
  }

  [[nodiscard]] ReportSection ignored_bids() const {
    ReportSection section{"Bids on conflicts",
                          "These members asked for submissions that they may not review.",
                          {{"Submission", 40}, {"Member", 20}, {"Conflict", 40}}};
    for (const auto& [paper, member] : bids_on_conflicts(round_, outcome_)) {
      const Conflict& conflict = *gravest_conflict(outcome_.conflicts[paper], member);
      section.add({paper_link(paper), member_link(member),
                   fmt::format("{}: {}", name_of(conflict.cause), page_text(conflict.detail))});
    }
    return section;
  }

  [[nodiscard]] ReportSection unmatched_entries() const {
    constexpr std::size_t kMostEntries = 500;
    ReportSection section{
        "Unmatched entries",
        "These had no effect. Most collaborators have simply sent no paper, but look for misspelt "
        "names. unmatched.csv has them all.",
        {{"Entry", 40}, {"Place", 25}, {"Cause", 35}}};
    for (const Unmatched& one :
         std::span(round_.unmatched).first(std::min(round_.unmatched.size(), kMostEntries)))
      section.add({page_text(one.entry), page_text(one.where.text()), page_text(one.cause)});
    return section;
  }

  [[nodiscard]] ReportSection loads() const {
    ReportSection section{"Loads",
                          "How many members have each number of submissions.",
                          {{"Submissions to review", 20}, {"Members", 80}}};
    std::map<Index, Index> counts;
    Index tallest = 0;
    for (const Index load : loads_) tallest = std::max(tallest, ++counts[load]);
    for (const auto& [load, count] : counts) {
      section.add({std::to_string(load), fmt::format(R"(<span class="bar" style="width: {:.1f}%"></span>{})",
                                                     80.0 * count / tallest, count)});
    }
    return section;
  }

  [[nodiscard]] ReportSection all_papers() const {
    ReportSection section = paper_section(
        "All submissions",
        "The next best are the other members with no conflict, each with their affinity and their load.");
    for (int place = 0; const Paper& paper : round_.papers) {
      const std::string track = paper.entry.track.empty() ? "" : ", " + paper.entry.track;
      section.add({fmt::format("{}<small>{}</small>", page_text(paper.title), page_text(paper.id + track)),
                   reviewers_of(place), next_best(place)},
                  fmt::format("p{}", place));
      ++place;
    }
    return section;
  }

  [[nodiscard]] ReportSection all_members() const {
    ReportSection section{"All members",
                          "Each submission has the member's affinity to it.",
                          {{"Member", 22}, {"Load", 10}, {"Conflicts", 9}, {"Submissions", 59}}};
    std::vector<std::string> papers(round_.members.size());
    std::vector<Index> conflicts(round_.members.size());
    for (int paper = 0; paper < std::ssize(round_.papers); ++paper) {
      for (const int member : outcome_.assignment[paper])
        papers[member] += fmt::format("<div><i>{:.3f}</i> {}</div>",
                                      fit_of(outcome_.problem, {paper, member}), paper_link(paper));
      for (int last = -1; const Conflict& conflict : outcome_.conflicts[paper])
        conflicts[conflict.member] += std::exchange(last, conflict.member) == conflict.member ? 0 : 1;
    }
    for (std::size_t place = 0; const Member& member : round_.members) {
      std::string about = page_text(member.label);
      for (const std::string& line :
           {member.role, some_of(member.affiliations, "; "),
            std::string(member.nodes.empty() && member.quota != 0 ? "has no papers in the model" : "")})
        about += line.empty() ? "" : fmt::format("<small>{}</small>", page_text(line));
      const std::string quota = member.quota ? fmt::format("<small>at most {}</small>", *member.quota) : "";
      section.add(
          {about, std::to_string(loads_[place]) + quota, std::to_string(conflicts[place]), papers[place]},
          fmt::format("m{}", place));
      ++place;
    }
    return section;
  }

 private:
  static ReportSection paper_section(std::string_view title, std::string_view explanation) {
    return {
        title, explanation, {{"Submission", 32}, {"Reviewers and their affinities", 45}, {"Next best", 23}}};
  }

  [[nodiscard]] std::string paper_link(int place) const {
    const Paper& paper = round_.papers[place];
    return fmt::format("<a href=#p{}>{}</a> <i>({})</i>", place, page_text(paper.title), page_text(paper.id));
  }

  [[nodiscard]] std::string member_link(int place) const {
    return fmt::format("<a href=#m{}>{}</a>", place, page_text(round_.members[place].label));
  }

  [[nodiscard]] std::string reviewer_in(int paper, std::size_t seat) const {
    const int member = outcome_.assignment[paper][seat];
    const bool is_new = round_.earlier && !outcome_.problem.kept.contains({paper, member});
    return fmt::format("<div>{} <i>{:.3f}</i>{}<small>{}</small></div>", member_link(member),
                       fit_of(outcome_.problem, {paper, member}), is_new ? " <mark>new</mark>" : "",
                       page_text(outcome_.reasons[paper][seat]));
  }

  [[nodiscard]] std::string reviewers_of(int paper) const {
    std::string html;
    for (std::size_t seat = 0; seat < outcome_.assignment[paper].size(); ++seat)
      html += reviewer_in(paper, seat);
    return html;
  }

  [[nodiscard]] std::string next_best(int paper) const {
    constexpr Index kNextBest = 3;
    const auto is_other = [&](Row member) {
      return round_.members[member].quota != 0 && std::ranges::count(outcome_.assignment[paper], member) == 0;
    };
    std::string html;
    for (const ScoredRow& other :
         top_rows(outcome_.problem.scores.row(paper), kNextBest, TopK::kAnyScore, is_other)) {
      html += fmt::format("<div>{} <i>{:.3f}, load {}</i></div>", member_link(other.row),
                          fit_of(outcome_.problem, {paper, other.row}), loads_[other.row]);
    }
    return html;
  }

  const Round& round_;
  const Outcome& outcome_;
  std::vector<Index> loads_;
  std::size_t most_weak_;
};

}  // namespace

std::string assignment_report(const Round& round, const Outcome& outcome,
                              std::span<const std::string> summary) {
  const ReportWriter writer(round, outcome);
  std::string items, contents, sections;
  for (const std::string& line : summary) items += "<li>" + page_text(line) + "</li>\n";
  for (int number = 0; const ReportSection& section :
                       {writer.changes(), writer.weakest_papers(), writer.weakest_pairs(),
                        writer.uncovered_topics(), writer.ignored_bids(), writer.unmatched_entries(),
                        writer.loads(), writer.all_papers(), writer.all_members()}) {
    if (section.rows.empty()) continue;
    contents += fmt::format("<a href=#s{}>{}</a>", ++number, section.title);
    sections += section.html(number);
  }
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "{}\n{}<h1>Reviewer assignment</h1>\n<nav>{}</nav>\n<ul>\n{}</ul>\n{}</html>\n",
      kReportTitle, kReportStyle, contents, items, sections);
}

}  // namespace carl
