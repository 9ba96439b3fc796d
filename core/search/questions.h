// Questions whose right answers are edges that a model has not seen. The ranking is fitted on such questions,
// and carl_eval scores it on others.
#pragma once

#include "core/search/searcher.h"

namespace carl {

/// For each of some queries, the right results of one type.
struct RightAnswers {
  std::string relation;
  TypeId type = 0;
  bool peers = false;  ///< whether a new node stands between the query and its results
  /// A score is the number of times that the row is right. A query with none does not count.
  std::vector<std::vector<ScoredRow>> rows;
};

struct Questions {
  Form form = Form::text;
  TypeId type = 0;
  bool exclude_linked = false;
  std::vector<Query> queries;
  std::vector<RightAnswers> lists;
};

struct QuestionSettings {
  std::array<Index, kFormNames.size()> most{};  ///< queries, by form
  Index fewest = 0;                             ///< a list with fewer questions is left out
  /// Whether every second record keeps half of the edges that it is asked for.
  bool gives_hints = false;
  RandomKey key;
  FeatureFiles features;
};

/// `later` has the nodes that the model has and new ones, with their texts, and only edges that the model
/// lacks. For each relation, the questions are:
///  - a new node's name, its text, or its record without that relation, for its neighbours in it;
///  - an old node, for the others that a new node is linked to as well: new co-authors, papers cited with it;
///  - an old node, for its new neighbours among the old ones.
std::vector<Questions> make_questions(Searcher& searcher, const Network& later,
                                      const QuestionSettings& settings);

/// Such as "a text to author", in the model's names.
std::string list_name(const NodeTypes& types, ListKind kind);

inline constexpr Index kListLength = 10;
/// The discounted gain of the first kListLength results, as a share of the best that is possible.
double ndcg(std::span<const ScoredRow> results, std::span<const ScoredRow> right);

}  // namespace carl
