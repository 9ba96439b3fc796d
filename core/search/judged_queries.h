// Queries whose relevant nodes are given by edges that a model has not seen. A run is validated on such
// queries, and carl_eval scores it on others.
#pragma once

#include "core/search/searcher.h"

namespace carl {

/// For each of some queries, the relevant nodes of one type.
struct Judgements {
  std::string relation;
  TypeId type = 0;
  bool peers = false;        ///< whether a new node stands between the query and its results
  std::optional<ArcId> arc;  ///< the model's, where an edge would join them directly
  /// A score is the number of times that the row is relevant. A query with none does not count.
  std::vector<std::vector<ScoredRow>> rows;
};

struct QuerySet {
  Form form = Form::text;
  TypeId type = 0;
  bool exclude_linked = false;
  std::vector<Query> queries;
  std::vector<Judgements> lists;
  Network records;  ///< that the queries were made of, if they are new texts
};

struct QuerySettings {
  std::array<Index, kFormNames.size()> most{};  ///< queries, by form
  Index fewest = 0;                             ///< a list with fewer queries is left out
  /// Whether every second record keeps half of the edges that it is asked for.
  bool gives_hints = false;
  RandomKey key;
  FeatureFiles features;
};

/// `later` has the nodes that the model has and new ones, with their texts, and only edges that the model
/// lacks. For each relation, the queries are:
///  - a new node's name, its text, or its record without that relation, for its neighbours in it;
///  - an old node, for the others that a new node is linked to as well: new co-authors, papers cited with it;
///  - an old node, for its new neighbours among the old ones.
/// In a model with no edges, they are instead the names that `later` has and the model lacks, for their
/// nodes.
std::vector<QuerySet> judged_queries(Searcher& searcher, const Network& later, const QuerySettings& settings);

/// For each query of the set, the nodes that may be on this list of it.
std::vector<CandidateMask> candidate_masks(Searcher& searcher, const QuerySet& set, const Judgements& list);

/// Such as "a text to author", in the model's names.
std::string list_name(const Topology& network, ListKind kind);

inline constexpr Index kListLength = 10;
/// The discounted gain of the first `length` results, as a share of the best that is possible.
double ndcg(std::span<const ScoredRow> results, std::span<const ScoredRow> relevant,
            Index length = kListLength);

}  // namespace carl
