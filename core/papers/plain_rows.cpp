#include "core/papers/plain_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/papers/fields.h"
#include "core/papers/json_text.h"
#include "core/papers/lists.h"

namespace carl {
namespace {

using Strings = std::vector<std::string>;

bool holds(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
}

/// Empty for what R, pandas, databases and spreadsheets write in place of nothing.
std::string_view given(std::string_view cell) {
  static constexpr auto kMissing = std::to_array<std::string_view>(
      {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N", "n.d.", "-"});
  return std::ranges::count(kMissing, cell) > 0 ? "" : cell;
}

bool in_brackets(std::string_view cell) {
  return cell.starts_with('[') && cell.ends_with(']');
}

/// ["a", "b"], ['a'] or [{...}], as against [a, b].
bool is_literal(std::string_view cell) {
  return in_brackets(cell) && holds(trim(cell.substr(1)).substr(0, 1), "\"'{");
}

/// The items between semicolons, bars or line ends, whichever the cell has first in that order.
Strings marked_items(std::string_view field, std::string_view cell) {
  Strings items;
  if (is_literal(cell)) {
    for (Named& item : read_json_list(field, cell)) items.push_back(std::move(item.id));
    return items;
  }
  if (in_brackets(cell)) cell = cell.substr(1, cell.size() - 2);
  for (std::string& item : split(cell, holds(cell, ";") ? ";" : holds(cell, "|") ? "|" : "\n")) {
    if (!items.empty() && item.starts_with("2-") &&
        (items.back().ends_with(".CO") || items.back().ends_with(".co"))) {
      items.back() += ';' + item;  // Wiley's DOIs end in 3.0.CO;2-X
    } else {
      items.push_back(std::move(item));
    }
  }
  return items;
}

Strings ids_of(std::string_view field, std::string_view cell, bool commas) {
  Strings items = marked_items(field, cell);
  if (items.size() != 1 || is_literal(cell) || !(commas || in_brackets(cell))) return items;
  Strings parts = split(items[0], ",");
  const auto is_words = [](const std::string& part) { return std::ranges::count(part, ' ') > 1; };
  return std::ranges::any_of(parts, is_words) ? items : parts;
}

}  // namespace

PlainRows::PlainRows(std::span<const Cells> sample) {
  const auto marked = [&](std::string Cells::* column) {
    return std::ranges::any_of(sample, [&](const Cells& row) { return holds(row.*column, ";|"); });
  };
  authors_marked_ = marked(&Cells::authors);
  commas_part_references_ = !marked(&Cells::references);
  if (authors_marked_) return;

  Index with_commas = 0;
  Index inverted = 0;  // two parts, of which one is a single word
  for (const Cells& row : sample) {
    if (in_brackets(row.authors)) continue;
    std::string_view cell = row.authors;
    cell = cell.substr(0, cell.find(" and "));
    const std::size_t comma = cell.find(',');
    if (comma == std::string_view::npos) continue;
    ++with_commas;
    const std::string_view rest = trim(cell.substr(comma + 1));
    if (!holds(rest, ",") && (!holds(trim(cell.substr(0, comma)), " ") || !holds(rest, " "))) ++inverted;
  }
  commas_part_authors_ = with_commas == 0 || 10 * inverted < 9 * with_commas;
  if (with_commas == 0) return;
  remark_ = commas_part_authors_ ? "commas separate authors"
                                 : "an author is written 'Surname, Given'; put semicolons between authors";
}

Strings PlainRows::names_of(std::string_view cell) const {
  Strings items = marked_items("authors", cell);
  if (items.size() != 1 || (authors_marked_ && !in_brackets(cell))) return items;
  Strings names;
  for (std::string& part : split(items[0], " and ")) {
    for (std::string& name :
         commas_part_authors_ || in_brackets(cell) ? split_names_at_commas(part) : Strings{std::move(part)}) {
      names.push_back(std::move(name));
    }
    check_list_size(names.size());
  }
  return names;
}

Paper PlainRows::paper_of(const Cells& cells) const {
  Paper paper;
  paper.id = one_line(cells.id);
  paper.doi = doi_of(cells.doi.empty() && cells.id.starts_with("10.") ? cells.id : cells.doi);
  paper.title = one_line(cells.title);
  paper.abstract = one_line(given(cells.abstract));
  paper.venue = named("", one_line(given(cells.venue)));
  paper.year = year_of(given(cells.year));
  paper.references = ids_of("references", given(cells.references), commas_part_references_);

  const Strings ids = ids_of("author_ids", given(cells.author_ids), true);
  const std::string_view authors = given(cells.authors);
  if (ids.empty() && is_literal(authors)) {
    paper.authors = read_json_list("authors", authors);
    std::erase_if(paper.authors, [](const Named& author) { return author.id.empty(); });
  } else {
    const Strings names = is_literal(authors) ? marked_items("authors", authors) : names_of(authors);
    if (!ids.empty() && !names.empty() && ids.size() > names.size())
      throw InputError(fmt::format("there are {} author ids and {} names", ids.size(), names.size()));
    paper.authors = pair_up(ids, names);
  }
  ensure_id(paper);
  return paper;
}

}  // namespace carl
