#include "eval/lists.h"

#include <fmt/format.h>

#include "core/search/judged_queries.h"

namespace carl::eval {
namespace {

constexpr Index kMostListQuestions = 1000;
constexpr Index kFewestListQuestions = 30;

std::string what_is_asked(const NodeTypes& types, const QuerySet& set, const Judgements& list) {
  const std::string& from = types.name(set.type);
  const std::string& to = types.name(list.type);
  if (list.peers) {
    return fmt::format("an old {0} finds every other {0} that a new node links it with by {1}{2}.", from,
                       list.relation,
                       set.exclude_linked ? ", apart from those that it is linked with already" : "");
  }
  constexpr auto kAskers = std::to_array<std::string_view>(
      {"the name of a new", "the text of a new", "the text and the other edges of a new", "an old"});
  return fmt::format("{} {} finds every old {} that an unseen edge of {} links it with.",
                     kAskers[static_cast<int>(set.form)], from, to, list.relation);
}

ListScores score_list(Searcher& searcher, const QuerySet& set, const Judgements& list) {
  const Model& model = searcher.index().model();
  std::vector<Query> queries;
  std::vector<std::span<const ScoredRow>> right;
  for (std::size_t i = 0; i < list.rows.size(); ++i) {
    if (list.rows[i].empty()) continue;
    queries.push_back(set.queries[i]);
    right.emplace_back(list.rows[i]);
  }
  const auto score = [&](std::optional<Rank> rank) {
    double sum = 0;
    searcher.search(queries,
                    {list.type,
                     kListLength,
                     {.exclude_linked = set.exclude_linked},
                     rank,
                     false,
                     set.exclude_linked ? list.arc : std::nullopt},
                    [&](const Query& query, const Answer& answer) {
                      std::vector<ScoredRow> rows;
                      rows.reserve(answer.matches.size());
                      for (const Hit& hit : answer.matches) rows.push_back({model.types.row_of(hit.node)});
                      sum += ndcg(rows, right[&query - queries.data()]);
                    });
    return sum / queries.size();
  };
  ListScores scores{
      fmt::format("{}_{}_{}_{}", model.types.name(set.type), kFormNames[static_cast<int>(set.form)],
                  list.peers ? "peers" : model.types.name(list.type), list.relation),
      what_is_asked(model.types, set, list), std::ssize(queries), score({}), score(Rank::cosine)};
  scores.baselines["counting"] =
      std::max(score(Rank::counts), set.form == Form::node ? score(Rank::counts_of_peers) : 0);
  if (model.has_text(document_type(model, set.type))) scores.baselines["BM25"] = score(Rank::bm25);
  return scores;
}

}  // namespace

void score_lists(const Machine& machine, const Model& model, const TestSet& test, Run& run) {
  if (test.list_relations.empty()) return;
  if (std::ranges::any_of(model.nodes, [](const NodeSet& nodes) { return nodes.unlearned > 0; })) {
    run.notes.emplace_back("the lists are not scored, as the model has been extended");
    return;
  }
  Reporter quiet;
  const auto cpu = open_cpu({machine.threads});
  Searcher searcher({*cpu, machine.threads, quiet}, model);
  QuerySettings settings{.fewest = kFewestListQuestions,
                         .key = RandomKey{static_cast<std::uint64_t>(test.seed)}};
  settings.most.fill(kMostListQuestions);
  for (const QuerySet& set : judged_queries(searcher, test.split.later, settings)) {
    for (const Judgements& list : set.lists) {
      if (std::ranges::count(test.list_relations,
                             list.relation.substr(list.relation.starts_with('~') ? 1 : 0)) > 0)
        run.lists.push_back(score_list(searcher, set, list));
    }
  }
}

}  // namespace carl::eval
