#include "tools/hits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text/frame_text.h"
#include "core/text/strings.h"

namespace carl {

std::string text_of(const Engine::Hit& hit, Detail detail) {
  std::string text = fmt::format("{:.4f}\t{}\t{}", hit.score, printable(hit.node()), tsv_cell(hit.name));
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
                  text_value(hit.node()),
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
