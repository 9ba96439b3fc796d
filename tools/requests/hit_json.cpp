#include "tools/requests/hit_json.h"

#include <algorithm>
#include <cmath>

namespace carl {
namespace {

constexpr std::size_t kUsualMembers = 16;  // of a result

/// An object copies all that it holds whenever it grows, and so gets its room at once.
Json object_with_room(std::size_t members) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(members);
  return json;
}

Json rounded(float value) {
  return std::nearbyint(value * 1e6) / 1e6;
}

Json json_of_names(const std::vector<Engine::Named>& nodes) {
  return json_array(nodes, [](const Engine::Named& one) {
    Json json = object_with_room(2);
    json.emplace("node", one.node);
    json.emplace("name", one.name);
    return json;
  });
}

Json json_of_reason(const Engine::Reason& reason) {
  Json json = object_with_room(4);
  json["words"] = reason.words;
  json["closest"] = json_of_names(reason.closest);
  json["shared"] = json_of_names(reason.shared);
  for (const auto& [heading, nodes] : reason.lines)
    json["lines"].push_back({{"heading", heading}, {"nodes", json_of_names(nodes)}});
  return json;
}

void add_description(const Engine::Hit& hit, Json& json) {
  if (hit.year) json["year"] = *hit.year;
  if (!hit.doi.empty()) json["doi"] = hit.doi;
  if (hit.citations) json["citations"] = *hit.citations;
  if (!hit.topic.empty()) json["topic"] = hit.topic;
  if (hit.abstract) json["abstract"] = *hit.abstract;
  for (const auto& [label, names] : hit.linked) {
    if (std::ranges::count(hit.single, label) == 0) {
      json.emplace(label, names);
    } else {
      json.emplace(label, names.empty() ? Json() : Json(names.front()));
    }
  }
}

}  // namespace

Json json_of_node(const Engine::Hit& hit) {
  Json json = object_with_room(kUsualMembers);
  json["node"] = hit.node();
  json["type"] = hit.type;
  json["id"] = hit.id;
  json["name"] = hit.name;
  json["links"] = hit.links;
  json["last_year"] = or_null(hit.last_year);
  return json;
}

Json json_of_description(const Engine::Hit& hit) {
  Json json = json_of_node(hit);
  add_description(hit, json);
  return json;
}

Json json_of_hit(const Engine::Hit& hit) {
  Json json = json_of_node(hit);
  json["cosine"] = rounded(hit.cosine);
  json["score"] = rounded(hit.score);
  json["reason"] = json_of_reason(hit.reason);
  add_description(hit, json);
  return json;
}

Json json_of_pair(const Engine::Hit& hit) {
  Json json{{"query", hit.query}};
  json.update(json_of_hit(hit));
  return json;
}

Json json_of_results(const Engine::Results& results) {
  Json json = object_with_room(4);
  json["query"] = results.query;
  if (!results.fault.empty()) {
    json["error"] = results.fault;
    return json;
  }
  json["results"] = json_array(results.hits, json_of_hit);
  json["fits"] = results.fits;
  if (results.named) json["named"] = true;
  return json;
}

}  // namespace carl
