#include "tools/hits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

namespace carl {
namespace {

Json rounded(float value) {
  return std::nearbyint(value * 1e6) / 1e6;
}

std::string reason_text(const Model& model, const Reason& reason) {
  std::vector<std::string> parts;
  if (!reason.words.empty()) parts.push_back(fmt::format("words: {}", fmt::join(reason.words, ", ")));
  for (const auto& [label, nodes] :
       {std::pair("closest", &reason.closest), std::pair("shared", &reason.shared)}) {
    std::optional<TypeId> last;
    for (const NodeId node : *nodes) {
      const TypeId type = model.types.type_of(node);
      if (std::exchange(last, type) == type) {
        parts.back() += "; ";
      } else {
        parts.push_back(fmt::format("{} {}: ", label, model.types.name(type)));
      }
      parts.back() += name_of(model, node);
    }
  }
  return parts.empty() ? "only the vectors are near" : fmt::to_string(fmt::join(parts, " | "));
}

}  // namespace

Json json_of(const NodeView& view) {
  return {{"node", view.key()}, {"type", view.type},   {"id", view.id},
          {"name", view.name},  {"links", view.links}, {"last_year", or_null(view.last_year)}};
}

Json json_of(ModelIndex& index, const Hit& hit) {
  const Model& model = index.model();
  const auto named = [&](NodeId node) {
    return Json{{"node", NodeView(index, node).key()}, {"name", name_of(model, node)}};
  };
  Json json = json_of(NodeView(index, hit.node));
  json["cosine"] = rounded(hit.cosine);
  json["score"] = rounded(hit.score);
  json["reason"] = {{"words", hit.reason.words},
                    {"closest", json_array(hit.reason.closest, named)},
                    {"shared", json_array(hit.reason.shared, named)}};
  const Description description = index.describe(hit.node);
  if (description.year) json["year"] = *description.year;
  if (!description.doi.empty()) json["doi"] = description.doi;
  if (description.citations) json["citations"] = *description.citations;
  for (const auto& [label, single, names, count] : description.groups)
    json.emplace(label, !single ? Json(names) : names.empty() ? Json() : Json(names.front()));
  return json;
}

std::string text_of(ModelIndex& index, const Hit& hit, Detail detail) {
  const NodeView view(index, hit.node);
  std::string text = fmt::format("{:.4f}\t{}\t{}", hit.score, printable(view.key()), tsv_cell(view.name));
  if (detail == Detail::none) return text;
  text += fmt::format("\t{}\t{}", view.links_text(), view.last_year ? std::to_string(*view.last_year) : "");
  if (detail == Detail::history) return text;
  for (const std::string& part : {index.describe(hit.node).text(), reason_text(index.model(), hit.reason)}) {
    if (detail == Detail::columns || !part.empty())
      text += (detail == Detail::columns ? "\t" : "\n\t") + tsv_cell(part);
  }
  return text;
}

}  // namespace carl
