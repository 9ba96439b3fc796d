// Nodes and results as JSON.
#pragma once

#include "core/api/carl.h"
#include "core/text/json.h"

namespace carl {

/// Its name, its links and its last year.
Json json_of_node(const Engine::Hit& hit);
/// The same, with its description and any abstract.
Json json_of_description(const Engine::Hit& hit);
/// The same, with its score and its reason.
Json json_of_hit(const Engine::Hit& hit);
/// The same, with the query that it answers.
Json json_of_pair(const Engine::Hit& hit);

Json json_of_results(const Engine::Results& results);

}  // namespace carl
