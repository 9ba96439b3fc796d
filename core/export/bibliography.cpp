#include "core/export/bibliography.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/text/frame_text.h"
#include "core/text/strings.h"
#include "encoder/word_breaks.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Each text is on one line.
struct CitedDocument {
  CitedDocument(const ModelIndex& index, NodeId node) {
    const Model& model = index.model();
    const TypeId type = model.types.type_of(node);
    if (!index.is_document(type))
      throw InputError(
          fmt::format("RIS and BibTeX hold documents such as papers, and not the type {}; use CSV",
                      model.types.name(type)));
    const Description description = index.describe(node);
    id = printable(id_of(model, node));
    title = printable(name_of(model, node));
    abstract = printable(abstract_of(model, node));
    doi = printable(description.doi);
    if (description.year) year = std::to_string(*description.year);
    for (const Description::Group& group : description.groups) {
      if (group.label.starts_with(kVenueType) && !group.names.empty()) venue = printable(group.names.front());
      if (group.label.starts_with(kAuthorType))
        for (const std::string& name : group.names) authors.push_back(printable(name));
    }
  }

  std::string id, title, abstract, doi, year, venue;
  std::vector<std::string> authors;
};

std::string ris_record(const CitedDocument& document) {
  std::string record;
  const auto add = [&](std::string_view tag, std::string_view value) {
    if (!value.empty()) record += fmt::format("{}  - {}\r\n", tag, value);
  };
  add("TY", document.venue.empty() ? "GEN" : "JOUR");
  add("ID", document.id);
  for (const std::string& author : document.authors) add("AU", author);
  add("TI", document.title);
  add("T2", document.venue);
  add("PY", document.year);
  add("DO", document.doi);
  add("AB", document.abstract);
  return record + "ER  - \r\n\r\n";
}

/// So that LaTeX prints it as it stands. BibTeX counts even escaped braces, so they are spelt out.
std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> spelt_out{{'\\', "backslash"},
                                                          {'{', "braceleft"},
                                                          {'}', "braceright"},
                                                          {'~', "asciitilde"},
                                                          {'^', "asciicircum"}};
  std::string escaped;
  for (const char c : text) {
    if (const auto name = spelt_out.find(c); name != spelt_out.end()) {
      escaped += fmt::format("{{\\text{}}}", name->second);
      continue;
    }
    if (std::string_view("#$%&_").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// From the id, so that a paper has the same key in every list.
std::string bibtex_key(const CitedDocument& document) {
  std::string key;
  for (const unsigned char c : document.id) {
    const bool is_plain = std::isalnum(c) != 0 ||
                          std::string_view(":./-_").find(static_cast<char>(c)) != std::string_view::npos;
    key += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("+{:02x}", c);
  }
  return key;
}

std::string bibtex_entry(const CitedDocument& document) {
  std::string entry =
      fmt::format("@{}{{{}", document.venue.empty() ? "misc" : "article", bibtex_key(document));
  const auto add = [&](std::string_view field, std::string_view value) {
    if (!value.empty()) entry += fmt::format(",\n  {} = {{{}}}", field, value);
  };
  std::vector<std::string> authors;
  for (const std::string& name : document.authors) {
    const bool looks_like_two = fold(name).find(" and ") != std::string::npos;
    authors.push_back(looks_like_two ? '{' + latex_text(name) + '}' : latex_text(name));
  }
  add("author", fmt::to_string(fmt::join(authors, " and ")));
  add("title", '{' + latex_text(document.title) + '}');  // a style then keeps its capitals
  add("journal", latex_text(document.venue));
  add("year", document.year);
  add("doi", replaced(replaced(replaced(document.doi, "\\", "%5C"), "{", "%7B"), "}", "%7D"));
  add("abstract", latex_text(document.abstract));
  return entry + "\n}\n\n";
}

/// It has a column for each kind of neighbour that any of the nodes has, such as authors or genres.
std::string table_of_records(const ModelIndex& index, std::span<const NodeId> nodes) {
  const Model& model = index.model();
  std::vector<Description> descriptions;
  std::vector<std::string> labels;
  for (const NodeId node : nodes) {
    descriptions.push_back(index.describe(node));
    for (const Description::Group& group : descriptions.back().groups) {
      if (std::ranges::count(labels, group.label) == 0) labels.push_back(group.label);
    }
  }
  Value::List header = header_of({"node", "name", "year", "doi"});
  std::ranges::transform(labels, std::back_inserter(header), text_value);
  header.push_back(text_value("abstract"));
  std::string table = csv_line(header);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Description& description = descriptions[i];
    const std::string key = model.types.name(model.types.type_of(nodes[i])) + ':' + id_of(model, nodes[i]);
    Value::List row{text_value(key), text_value(name_of(model, nodes[i])),
                    description.year ? whole_value(*description.year) : Value(), text_value(description.doi)};
    for (const std::string& label : labels) {
      const auto group = std::ranges::find(description.groups, label, &Description::Group::label);
      const bool has_group = group != description.groups.end();
      row.push_back(has_group ? text_value(group->text(group->names.size())) : Value());
    }
    row.push_back(text_value(abstract_of(model, nodes[i])));
    table += csv_line(row);
  }
  return table;
}

}  // namespace

std::string bibliography_of(const ModelIndex& index, std::span<const NodeId> nodes,
                            const std::string& format) {
  std::vector<NodeId> distinct;
  std::set<NodeId> seen;
  for (const NodeId node : nodes) {
    if (seen.insert(node).second) distinct.push_back(node);
  }
  if (same_name(format, "csv")) return table_of_records(index, distinct);
  const bool is_ris = same_name(format, "ris");
  if (!is_ris && !same_name(format, "bibtex"))
    throw InputError(fmt::format("the format must be ris, bibtex or csv, not '{:.40}'", format));
  const auto write = is_ris ? ris_record : bibtex_entry;
  std::string text;
  for (const NodeId node : distinct) text += write(CitedDocument(index, node));
  return text;
}

}  // namespace carl
