#include "eval/test_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

#include "eval/questions.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

Network texts_of_new_nodes(const Network& later) {
  std::vector<std::vector<Row>> rows(later.types.size());
  for (TypeId type = 0; type < later.types.size(); ++type) {
    for (Row row{}; row < later.types.count(type); ++row) {
      if (!later.corpus.texts[later.types.node(type, row)].empty()) rows[type].push_back(row);
    }
  }
  return records_of(later, later.corpus, rows, [](const Relation&, const Edge&) { return false; });
}

}  // namespace

std::vector<Group> TestSet::groups() const {
  std::set<Group> used;
  if (link) used.insert({Source::past, link->type});
  for (const Ranking& ranking : rankings) used.insert({ranking.asking, {Source::past, ranking.answer_type}});
  return {used.begin(), used.end()};
}

std::vector<Row> TestSet::rows(Group group) const {
  if (group.source == Source::past) {
    std::vector<Row> all(split.past.types.count(group.type));
    std::iota(all.begin(), all.end(), kFirstRow);
    return all;
  }
  const Network& records = group.source == Source::text ? new_texts : first_year;
  std::vector<Row> found = match_rows(records.nodes[group.type].ids, split.later.nodes[group.type].ids);
  std::erase_if(found, [&](Row row) { return split.is_old(group.type, row); });
  std::ranges::sort(found);
  return found;
}

TestSet make_test_set(Split split, const TestOptions& options) {
  TestSet test{std::move(split), options.seed};
  test.new_texts = texts_of_new_nodes(test.split.later);
  const bool has_paper_tasks = test.split.is_bibliography() && test.split.start;
  if (!has_paper_tasks && !options.tasks.empty())
    throw InputError("--tasks needs a bibliography and --split; for other tests, give --relation");
  if (has_paper_tasks && (options.relations.empty() || !options.tasks.empty()))
    add_paper_tasks(options.tasks, test);
  if (!has_paper_tasks || !options.relations.empty()) {
    for (const int relation : find_relations(test.split.past, options.relations))
      add_relation_tasks(relation, test);
  }
  if (options.tasks.empty() || std::ranges::count(options.tasks, kListsTask) > 0) {
    for (const int relation : find_relations(test.split.past, options.relations))
      test.list_relations.push_back(test.split.past.relations[relation].name);
  }
  if (!test.link && test.rankings.empty() && std::ranges::count(options.tasks, kListsTask) == 0) {
    if (test.notes.empty()) test.notes.emplace_back("the data has no edges");
    throw InputError(fmt::format("there is nothing to test:\n  {}", fmt::join(test.notes, "\n  ")));
  }
  return test;
}

}  // namespace carl::eval
