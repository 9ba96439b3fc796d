// Answers queries over one model.
#pragma once

#include "core/search/queries.h"
#include "core/search/ranker.h"

namespace carl {

class Searcher {
 public:
  /// The back end must be the CPU's: one query is done before a GPU would have started. The model must
  /// outlive this.
  Searcher(const RunContext& context, const Model& model);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  /// Makes every index now, so that no query waits for one.
  void prepare();
  ModelIndex& index() { return index_; }
  QueryMaker& queries() { return queries_; }
  Ranker& ranker() { return ranker_; }

  /// The type of that name, or the query's own if the name is empty.
  [[nodiscard]] TypeId result_type(const Query& query, const std::string& name) const {
    return name.empty() ? query.type() : index_.model().types.find(name);
  }
  /// The nodes of a list of ids or names. Warns of those with no single match, and throws if none has one.
  std::vector<NodeId> find_candidates(TypeId type, const std::vector<std::string>& typed);

  /// The rows of a type that pass the filters, apart from exclude_linked.
  OpenRows passing(TypeId type, const Filters& filters);
  /// Of those, the ones that this query may get. Adds notes of what exclude_linked leaves out.
  OpenRows open_to(const Query& query, const SearchOptions& options, OpenRows rows,
                   std::vector<std::string>& notes);

  /// Throws InputError for a query of which the model knows nothing.
  Answer search(const Query& query, const SearchOptions& options);
  /// The same for many, in their order; such a query gets an answer with a fault.
  void search(std::span<const Query> queries, const SearchOptions& options,
              const std::function<void(const Query&, const Answer&)>& visit);
  /// For each pair, the second node as a result for the first. Only the options' rank and reasons count.
  std::vector<Hit> score_pairs(std::span<const std::pair<NodeId, NodeId>> pairs,
                               const SearchOptions& options);

 private:
  [[nodiscard]] Rank rank_of(const SearchOptions& options) const;
  std::vector<ScoredRow> rank_by_signals(const Query& query, std::span<Evidence> evidence, TypeId type,
                                         Index k, const OpenRows& open);
  /// Gives each query's answer its matches.
  void answer(std::span<const Query> queries, std::span<const OpenRows> open, const SearchOptions& options,
              std::span<Answer> answers);

  RunContext context_;
  ModelIndex index_;
  Finder finder_;
  QueryMaker queries_;
  Ranker ranker_;
};

/// `learned` or `cosine`, in any letter case. Throws InputError for another name.
Rank rank_named(const std::string& name);

}  // namespace carl
