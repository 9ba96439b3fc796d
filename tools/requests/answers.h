// The requests that the commands' --serve and carl_serve have in common.
#pragma once

#include "tools/requests/request.h"

namespace carl {

/// Nothing for an empty text. See time_given.
std::optional<double> time_if_given(std::string_view name, const std::string& text);

/// What holds unless a request says otherwise.
struct SearchDefaults {
  Engine::Search search{};
  Dataset records{};  ///< the settings by which a request's paper is read
  std::int64_t most_results = kNoLimit;
};
Json answer_search(const Engine& engine, const SearchDefaults& defaults, Request& request, Reporter& notes);

/// For a request that must be one of pairs.
Json answer_pairs(const Engine& engine, const SearchDefaults& defaults, Request& request, Reporter& notes);

struct EmbeddingDefaults {
  std::string method = "peers";
  std::string type{};
  Dataset records{};
};
Json answer_embedding(const Engine& engine, const EmbeddingDefaults& defaults, Request& request,
                      Reporter& notes);

}  // namespace carl
