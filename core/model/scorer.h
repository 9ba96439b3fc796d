// The fitted part of the ranking, as data. core/search/plan.h says what it reads.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "kernels/host_matrix.h"
#include "sampler/schema.h"

namespace carl {

/// What a query consists of: a few words, a whole text, a new record with edges, or nodes of the model.
enum class Form { words, text, record, node };
inline constexpr auto kFormNames = std::to_array<std::string_view>({"words", "text", "record", "node"});

struct ListKind {
  Form form = Form::text;
  TypeId from = 0;  ///< the type of the query
  TypeId to = 0;    ///< the type of the results

  auto operator<=>(const ListKind&) const = default;
};

/// With x the signals and then a 1, and y = weights x, the score is y[0] + the sum over the hidden units h of
/// output[h] * max(0, y[1 + h]).
struct Scorer {
  std::vector<std::string> signals;  ///< by name
  HostMatrix weights;
  std::vector<float> output;
};

using Scorers = std::map<ListKind, Scorer>;

}  // namespace carl
