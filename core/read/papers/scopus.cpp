#include "core/read/papers/cells.h"
#include "core/read/papers/fields.h"
#include "core/read/papers/lists.h"

namespace carl {
namespace {

/// Empty for a placeholder, such as [No abstract available].
std::string_view unless_placeholder(std::string_view cell) {
  return cell.starts_with("[No ") && cell.ends_with(" available]") ? "" : cell;
}

/// "Roe, Jane (57193000001); ..." where there are full names, and else names and ids in two columns.
std::vector<Named> authors_of(const Cells& cells) {
  std::vector<std::string> ids = split(unless_placeholder(cells.author_ids), ";");
  for (std::string& id : ids) {
    if (!is_number(id)) id.clear();  // a spreadsheet's 5.72E+10 would join strangers
  }
  std::vector<std::string> names = split(unless_placeholder(cells.full_names), ";");
  if (names.empty()) return pair_up(ids, split_names(unless_placeholder(cells.authors)));

  ids.resize(std::max(ids.size(), names.size()));
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t open = names[i].rfind('(');
    if (open == std::string::npos || !names[i].ends_with(')')) continue;
    std::string id = names[i].substr(open + 1, names[i].size() - open - 2);
    if (!is_number(id)) continue;
    ids[i] = std::move(id);
    names[i] = one_line(names[i].substr(0, open));
  }
  return pair_up(ids, names);
}

bool has_year(std::string_view text) {
  for (auto at = text.find('('); at != std::string_view::npos; at = text.find('(', at + 1)) {
    if (at + 5 < text.size() && text[at + 5] == ')' && is_number(text.substr(at + 1, 4))) return true;
  }
  return false;
}

/// Semicolons also stand inside titles and between authors, so a reference runs on until it has had its year.
std::vector<std::string> references_of(std::string_view cell) {
  std::vector<std::string> references;
  bool open = false;
  for (const std::string& part : split(cell, "; ")) {
    (open ? references.back() += "; " : references.emplace_back()) += part;
    open = !has_year(part);
  }
  return references;
}

}  // namespace

Paper scopus_paper(const Cells& cells) {
  Paper paper;
  paper.id = one_line(cells.id);
  paper.doi = doi_of(cells.doi);
  paper.title = without_markup(unless_placeholder(cells.title));
  paper.abstract = without_notice(unless_placeholder(cells.abstract));
  paper.authors = authors_of(cells);
  paper.venue = named("", one_line(unless_placeholder(cells.venue)));
  paper.year = year_of(cells.year);
  paper.references = references_of(unless_placeholder(cells.references));
  paper.cites_in_words = true;
  ensure_id(paper);
  return paper;
}

}  // namespace carl
