#include "tools/hits.h"

#include <fmt/format.h>

#include <cmath>

#include "core/io/strings.h"

namespace carl {
namespace {

Json rounded(float value) {
  return std::nearbyint(value * 1e6) / 1e6;
}

std::string key_of(const Engine::Hit& hit) {
  return hit.type + ':' + hit.id;
}

}  // namespace

Json json_of_node(const Engine::Hit& hit) {
  return {{"node", key_of(hit)}, {"type", hit.type},   {"id", hit.id},
          {"name", hit.name},    {"links", hit.links}, {"last_year", or_null(hit.last_year)}};
}

Json json_of(const Engine::Hit& hit) {
  const auto named = [](const Engine::Named& one) { return Json{{"node", one.node}, {"name", one.name}}; };
  Json json = json_of_node(hit);
  json["cosine"] = rounded(hit.cosine);
  json["score"] = rounded(hit.score);
  json["reason"] = {{"words", hit.reason.words},
                    {"closest", json_array(hit.reason.closest, named)},
                    {"shared", json_array(hit.reason.shared, named)}};
  if (hit.year) json["year"] = *hit.year;
  if (!hit.doi.empty()) json["doi"] = hit.doi;
  if (hit.citations) json["citations"] = *hit.citations;
  for (const auto& [label, names] : hit.linked) {
    const bool single = std::ranges::count(hit.single, label) > 0;
    json.emplace(label, !single ? Json(names) : names.empty() ? Json() : Json(names.front()));
  }
  return json;
}

std::string text_of(const Engine::Hit& hit, Detail detail) {
  std::string text = fmt::format("{:.4f}\t{}\t{}", hit.score, printable(key_of(hit)), tsv_cell(hit.name));
  if (detail == Detail::none) return text;
  text += fmt::format("\t{}\t{}", counted(hit.links, hit.linked_to),
                      hit.last_year ? std::to_string(*hit.last_year) : "");
  if (detail == Detail::history) return text;
  for (const std::string& part : {hit.description, hit.reason.text()}) {
    if (detail == Detail::columns || !part.empty())
      text += (detail == Detail::columns ? "\t" : "\n\t") + tsv_cell(part);
  }
  return text;
}

}  // namespace carl
