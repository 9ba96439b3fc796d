// The fitted part of the ranking, as data. core/ranking/feature_schema.h says what it reads.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/arcs.h"

namespace carl {

/// What a query consists of: a few words, a whole text, a new record with edges, or nodes of the model.
enum class Form { words, text, record, node };
inline constexpr auto kFormNames = std::to_array<std::string_view>({"words", "text", "record", "node"});

struct ListKind {
  Form form = Form::text;
  TypeId from = 0;           ///< the type of the query
  TypeId to = 0;             ///< the type of the results
  std::optional<ArcId> arc;  ///< the relation that is asked for, where several join the two types

  auto operator<=>(const ListKind&) const = default;
};

/// Users choose between the first two. The others are baselines.
enum class Rank { learned, cosine, bm25, counts, counts_of_peers };
inline constexpr auto kRankNames = std::to_array<std::string_view>({"learned", "cosine", "bm25"});

/// With x the features and then a 1, and y = weights x, the score is y[0] + the sum over the hidden units h
/// of output[h] * max(0, y[1 + h]).
struct Scorer {
  std::vector<std::string> features;  ///< by name
  HostMatrix weights;
  std::vector<float> output;
  Rank rank =
      Rank::learned;  ///< or else a baseline that beat these weights on validation, and takes their place
};

using Scorers = std::map<ListKind, Scorer>;

}  // namespace carl
