#include "tools/hits.h"

#include <fmt/format.h>

#include <cmath>

#include <fmt/ranges.h>
#include "core/io/frame_text.h"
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
  if (!hit.topic.empty()) json["topic"] = hit.topic;
  if (hit.abstract) json["abstract"] = *hit.abstract;
  for (const auto& [label, names] : hit.linked) {
    const bool single = std::ranges::count(hit.single, label) > 0;
    json.emplace(label, !single ? Json(names) : names.empty() ? Json() : Json(names.front()));
  }
  return json;
}

std::string text_of(const Engine::Hit& hit, Detail detail) {
  std::string text = fmt::format("{:.4f}\t{}\t{}", hit.score, printable(key_of(hit)), tsv_cell(hit.name));
  if (detail >= Detail::history)
    text += fmt::format("\t{}\t{}", counted(hit.links, hit.linked_to),
                        hit.last_year ? std::to_string(*hit.last_year) : "");
  if (detail == Detail::reason)
    text += fmt::format("\t{}\t{}", tsv_cell(hit.description), tsv_cell(hit.reason.text()));
  if (hit.abstract) text += '\t' + tsv_cell(*hit.abstract);
  return text;
}

std::string csv_header(bool abstracts) {
  Value::List names = header_of({"query", "score", "node", "name", "authors", "venue", "year", "doi",
                                 "local_citations", "links", "topic", "reason"});
  if (abstracts) names.push_back(text_value("abstract"));
  return csv_line(names);
}

std::string csv_of(const Engine::Hit& hit, bool abstracts) {
  const auto names_of = [&](std::string_view type) {
    const auto found =
        std::ranges::find_if(hit.linked, [&](const auto& entry) { return entry.first.starts_with(type); });
    return found == hit.linked.end() ? Value() : text_value(fmt::to_string(fmt::join(found->second, "; ")));
  };
  Value::List row{text_value(hit.query),
                  real_value(hit.score),
                  text_value(key_of(hit)),
                  text_value(hit.name),
                  names_of("author"),
                  names_of("venue"),
                  hit.last_year ? whole_value(*hit.last_year) : Value(),
                  text_value(hit.doi),
                  hit.citations ? whole_value(*hit.citations) : Value(),
                  whole_value(hit.links),
                  text_value(hit.topic),
                  text_value(hit.reason.text())};
  if (abstracts) row.push_back(text_value(hit.abstract.value_or("")));
  return csv_line(row);
}

}  // namespace carl
