#include "core/assign/coverage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/assign/lift.h"
#include "core/model/distinct.h"
#include "core/text/strings.h"

namespace carl {

std::vector<Gap> find_gaps(const Round& round, const Affinity& affinity, const AssignmentProblem& problem,
                           const Assignment& assignment) {
  const Vocabulary& vocabulary = affinity.vocabulary();
  std::vector<Index> users(vocabulary.size());
  for (int member = 0; member < std::ssize(round.members); ++member) {
    for (const std::int32_t word : affinity.words_of_member(member))
      users[word] += problem.limits[member] > 0 ? 1 : 0;
  }
  std::map<std::string, std::vector<int>> papers_with;
  std::vector<double> means;
  for (int place = 0; const Paper& paper : round.papers) {
    std::vector<std::string> words =
        words_of(fmt::format("{}\n{}", paper.title, fmt::join(paper.entry.keywords, "\n")));
    sort_distinct(words);
    for (const std::string& word : words) papers_with[word].push_back(place);
    means.push_back(mean_fit(problem, assignment, place++));
  }
  std::vector<double> sorted = means;
  std::ranges::sort(sorted);
  const double median = sorted[sorted.size() / 2];
  const Index load = divide_up(total_demand(problem), std::ssize(round.members));
  const auto shortfall = [&](const Gap& gap) {
    return total_demand(problem, gap.papers) - gap.members * std::min(load, std::ssize(gap.papers));
  };

  const auto numbers = places_of<Index>(vocabulary.words);
  std::map<std::vector<int>, Gap> by_papers;
  for (const auto& [word, papers] : papers_with) {
    if (papers.size() < 2 || is_number(word) || !numbers.contains(word)) continue;
    const Gap gap{word, papers, users[numbers.at(word)]};
    double sum = 0;
    for (const int paper : papers) sum += means[paper];
    if (shortfall(gap) <= 0 || sum >= median * papers.size()) continue;
    if (const auto [entry, is_new] = by_papers.try_emplace(papers, gap); !is_new) {
      entry->second.topic += ", " + word;
      entry->second.members = std::min(entry->second.members, gap.members);
    }
  }
  std::vector<Gap> gaps;
  gaps.reserve(by_papers.size());
  for (auto& [papers, gap] : by_papers) gaps.push_back(std::move(gap));
  std::ranges::stable_sort(gaps, std::greater{}, shortfall);
  return gaps;
}

}  // namespace carl
