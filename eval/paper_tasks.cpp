// The tasks on a bibliography.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "eval/questions.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

constexpr float kLargestTeam = 25;
constexpr Index kMinVenues = 11;  // with fewer, every method recalls all of them at 10

/// A network's parts by their meaning.
struct Bibliography {
  explicit Bibliography(const Network& network)
      : writes(edges(network, "writes")),
        cites(edges(network, "cites")),
        appears_in(edges(network, "appears_in")),
        author(network.types.find("author")),
        paper(network.types.find("paper")),
        venue(network.types.find("venue")),
        papers(network.types.count(paper)) {}

  static const std::vector<Edge>& edges(const Network& network, const std::string& name) {
    return network.relations[find_relations(network, {name}).front()].edges;
  }
  [[nodiscard]] Links coauthors() const { return along(writes, reversed(writes)); }
  /// Without those of large teams, whose pairs would outnumber all others.
  [[nodiscard]] Links close_coauthors() const {
    const std::vector<float> authors = in_degrees(writes, papers);
    std::vector<Edge> close = writes;
    std::erase_if(close, [&](const Edge& edge) { return authors[edge.to] > kLargestTeam; });
    return along(close, reversed(close));
  }

  const std::vector<Edge>& writes;
  const std::vector<Edge>& cites;
  const std::vector<Edge>& appears_in;
  TypeId author, paper, venue;
  Index papers;
};

class PaperTasks {
 public:
  explicit PaperTasks(TestSet& test)
      : test_(test),
        past_(test.split.past),
        later_(test.split.later),
        papers_written_(in_degrees(reversed(past_.writes), old(past_.author))),
        citations_(in_degrees(past_.cites, old(past_.paper))) {}

  void link() {
    const Group authors{Source::past, past_.author};
    Task before{"link train", "", authors, past_.author, itself(), past_.close_coauthors()};
    before.neither = past_.coauthors();
    const Task task{"link",
                    "an old author finds another with whom they write for the first time",
                    authors,
                    past_.author,
                    either(itself(), before.neither),
                    later_.close_coauthors(),
                    papers_written_,
                    {10},
                    later_.coauthors()};
    Classification pairs{past_.author, papers_written_, with_strangers(test_, before),
                         with_strangers(test_, task)};
    const auto has_both = [](const LabelledPairs& set) { return std::ssize(set.pairs) > set.linked; };
    if (has_both(pairs.train) && has_both(pairs.test)) {
      test_.link = std::move(pairs);
    } else {
      test_.notes.emplace_back(
          "link is left out, as it needs co-authors before the split, new pairs of them after it, and "
          "strangers.");
    }
    ask_against(Negatives::matched, task, right_pairs(test_, task), test_);
  }

  void cocited() {
    const Task task{"cocited",
                    "an old paper finds another with which it is cited for the first time",
                    {Source::past, past_.paper},
                    past_.paper,
                    either(itself(), along(reversed(past_.cites), past_.cites)),
                    along(reversed(later_.cites), later_.cites),
                    citations_};
    ask_against_both(task, right_pairs(test_, task, true), test_);
  }

  void venue() {
    if (old(past_.venue) < kMinVenues) {
      return test_.notes.push_back(fmt::format(
          "venue is left out, as it needs {} venues and the past has {}.", kMinVenues, old(past_.venue)));
    }
    ask_against_all({"venue",
                     "an old author finds the venues in which they appear for the first time",
                     {Source::past, past_.author},
                     past_.venue,
                     along(past_.writes, past_.appears_in),
                     along(later_.writes, later_.appears_in),
                     in_degrees(past_.appears_in, old(past_.venue)),
                     {5, 10}},
                    test_);
  }

  void cold() {
    const Task task{"cold",
                    "a new paper, from its text alone, finds an old paper that it cites",
                    {Source::text, past_.paper},
                    past_.paper,
                    nothing(),
                    along(later_.cites),
                    citations_};
    ask_against_both(task, right_pairs(test_, task), test_);
  }

  void new_author() {
    const NodeSet& papers = test_.split.later.nodes[past_.paper];
    const float year = std::accumulate(papers.times.begin() + old(past_.paper), papers.times.end(), kNoTime,
                                       [](float a, float b) { return std::fmin(a, b); });
    std::vector<Edge> first = later_.writes;
    std::erase_if(first,
                  [&](const Edge& edge) { return edge.from < old(past_.author) || edge.time != year; });
    gather_first_year(first);
    const Task task{
        "new_author",
        "a new author, from their first year's papers alone, finds an old author who is on none of "
        "them and writes with them later",
        {Source::first_year, past_.author},
        past_.author,
        along(first, reversed(later_.writes)),
        later_.close_coauthors(),
        papers_written_,
        {10},
        later_.coauthors()};
    ask_against_both(task, right_pairs(test_, task), test_);
  }

 private:
  [[nodiscard]] Index old(TypeId type) const { return test_.split.past.types.count(type); }

  /// `first` leads from the new authors to their papers of the first year.
  void gather_first_year(const std::vector<Edge>& first) {
    const Network& later = test_.split.later;
    std::vector<bool> chosen(later.types.count(past_.paper));
    for (const Edge& edge : first) chosen[edge.to] = true;
    std::vector<std::vector<Row>> described(later.types.size());
    for (Row row{}; row < std::ssize(chosen); ++row) {
      if (chosen[row]) described[past_.paper].push_back(row);
    }
    test_.first_year =
        records_of(later, later.corpus, described, [&](const Relation& relation, const Edge& edge) {
          if (relation.from != past_.paper) return bool{chosen[edge.to]};
          const bool reaches = relation.to != past_.paper || edge.to < old(past_.paper) || chosen[edge.to];
          return chosen[edge.from] && reaches;
        });
  }

  TestSet& test_;
  Bibliography past_;
  Bibliography later_;
  std::vector<float> papers_written_;
  std::vector<float> citations_;
};

const std::vector<std::pair<std::string, void (PaperTasks::*)()>> kTasks{
    {"link", &PaperTasks::link},
    {"cocited", &PaperTasks::cocited},
    {"venue", &PaperTasks::venue},
    {"cold", &PaperTasks::cold},
    {"new_author", &PaperTasks::new_author}};

}  // namespace

void add_paper_tasks(const std::vector<std::string>& names, TestSet& test) {
  std::vector<std::string> known(kTasks.size());
  std::ranges::transform(kTasks, known.begin(), [](const auto& task) { return task.first; });
  known.emplace_back(kListsTask);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw InputError(fmt::format("there is no task '{}'; choose among {}", name, fmt::join(known, ", ")));
  }
  PaperTasks tasks(test);
  for (const auto& [name, add] : kTasks) {
    if (names.empty() || std::ranges::count(names, name) > 0) (tasks.*add)();
  }
}

}  // namespace carl::eval
