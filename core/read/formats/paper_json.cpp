#include "core/read/formats/paper_json.h"

#include "core/text/json.h"

namespace carl {

std::string to_json(const Paper& paper) {
  const auto node = [](const Mention& named) {
    return named.source.empty() && (named.name.empty() || named.name == named.id)
               ? Json(named.id)
               : Json{{"id", named.id}, {"name", named.name}};
  };
  Json json{{"id", paper.id}, {"title", paper.title}, {"abstract", paper.abstract}};
  if (!paper.doi.empty()) json["doi"] = paper.doi;
  if (!paper.authors.empty()) json["authors"] = json_array(paper.authors, node);
  if (paper.venue) json["venue"] = node(*paper.venue);
  if (paper.year) json["year"] = *paper.year;
  if (!paper.references.empty()) json["references"] = paper.references;
  return json_text(json);
}

}  // namespace carl
