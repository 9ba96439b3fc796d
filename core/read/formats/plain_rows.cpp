#include "core/read/formats/plain_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/read/formats/fields.h"
#include "core/read/formats/json_text.h"
#include "core/read/formats/lists.h"
#include "core/read/names/list_parts.h"
#include "core/text/characters.h"

namespace carl {
namespace {

using Strings = std::vector<std::string>;

bool holds(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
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
    for (Mention& item : read_json_list(field, cell))
      items.push_back(std::move(item.id.empty() ? item.name : item.id));
    return items;
  }
  if (in_brackets(cell)) cell = cell.substr(1, cell.size() - 2);
  return has_semicolons(cell) ? split_at_semicolons(cell) : split(cell, holds(cell, "|") ? "|" : "\n");
}

bool is_marked(std::string_view cell) {
  return has_semicolons(cell) || holds(cell, "|");
}

/// With a space for each line break that falls inside a name, as it does beside a comma or a lone word, and
/// in a list that has semicolons.
std::string unwrapped(std::string_view cell) {
  const auto follows_mark = [](const ListPart& part) {
    return part.joint == Joint::mark && !parse_author(part.text).name.empty();
  };
  if (!holds(cell, "\n") || std::ranges::any_of(cut_list(cell), follows_mark))
    return holds(cell, "\t") ? replaced(cell, "\n", " ") : one_line(cell);
  const auto is_stump = [](const std::string& line) {
    return !holds(with_plain_spaces(line), " ,0123456789");
  };
  std::string text;
  std::string last;
  for (const std::string& line : split(cell, "\n")) {
    if (line.empty()) continue;
    const bool wraps = last.ends_with(',') || line.starts_with(',') || is_stump(last) || is_stump(line);
    if (!text.empty() && !last.ends_with('-')) text += wraps ? ' ' : '\n';
    text += line;
    const bool continues_a_name = wraps && !last.empty();
    last = continues_a_name ? ' ' + line : line;  // with the space, it is no longer a lone word
  }
  return text;
}

bool is_whole_float(std::string_view text) {
  return without_fraction(text) != text;
}

/// Whether the references are counts. Each is then one small number, and they could not all be ids.
bool are_counts(std::span<const Cells> sample) {
  Index filled = 0;
  bool zero = false;
  bool numbered = false;
  for (const Cells& row : sample) {
    std::string_view cell = row[Field::references];
    if (is_whole_float(cell)) cell.remove_suffix(2);
    if (!cell.empty() && (!is_number(cell) || cell.size() > 6)) return false;
    filled += cell.empty() ? 0 : 1;
    zero |= cell == "0";
    numbered |= is_number(row[Field::id]) || is_whole_float(row[Field::id]);
  }
  return filled > 0 &&
         (sample.front().may_count || (filled == std::ssize(sample) && filled > 2 && (zero || !numbered)));
}

Strings ids_of(std::string_view field, std::string_view cell, bool commas) {
  Strings items = marked_items(field, cell);
  if (items.size() != 1 || is_literal(cell) || !(commas || in_brackets(cell))) return items;
  Strings parts = split(items[0], ",");
  const auto is_words = [](const std::string& part) { return std::ranges::count(part, ' ') > 1; };
  return std::ranges::any_of(parts, is_words) ? items : parts;
}

}  // namespace

PlainRows::PlainRows(std::span<const Cells> sample, const std::function<bool(std::string_view)>& is_person)
    : commas_part_references_(
          std::ranges::none_of(sample, [](const Cells& row) { return is_marked(row[Field::references]); })),
      counts_references_(are_counts(sample)),
      ids_have_fractions_(std::ranges::any_of(sample, [](const Cells& row) {
        const std::string& id = row[Field::id];
        return holds(id, ".") && id.find_first_not_of("0123456789.") == std::string::npos &&
               !is_whole_float(id);
      })) {
  constexpr std::size_t kLongestSample = 4096;
  HabitCensus census;
  for (const Cells& row : sample) {
    const std::string& cell = row[Field::authors];
    if (!cell.empty() && !in_brackets(cell)) census.add(unwrapped(cell.substr(0, kLongestSample)), is_person);
  }
  habits_ = census.habits();
  if (sample.empty() || sample.front().dialect->authors != ListStyle::by_column) return;
  if (census.has_commas() && habits_.commas != Commas::inside_names) {
    remarks_.emplace_back(
        "commas separate authors; if one stands inside a name, end the cell with a semicolon");
  } else if (census.has_commas() && !habits_.is_marked) {
    remarks_.emplace_back("an author is written 'Surname, Given'; put semicolons between authors");
  }
  if (counts_references_) remarks_.emplace_back("the column of references holds counts, and is not used");
}

std::string PlainRows::id_of(const Cells& cells, std::string id) const {
  if (cells.is_table_row && !ids_have_fractions_ && is_whole_float(id)) id.resize(id.size() - 2);
  return is_void_id(id) ? "" : id;
}

Strings PlainRows::references_of(const Cells& cells) const {
  if (counts_references_) return {};
  Strings references = ids_of("references", cells[Field::references], commas_part_references_);
  for (std::string& reference : references) reference = id_of(cells, std::move(reference));
  return references;
}

std::vector<ListedAuthor> PlainRows::authors_of(const Cells& cells) const {
  const std::string_view cell = cells[Field::authors];
  const std::string& id_cell = cells[Field::author_ids];
  Strings ids = ids_of("author_ids", id_cell, true);
  for (std::string& id : ids)
    id = std::ranges::count(kMissingValues, id) > 0 ? "" : id_of(cells, std::move(id));
  std::vector<ListedAuthor> authors;
  if (is_literal(cell)) {
    authors = listed(read_json_list("authors", cell));
  } else if (in_brackets(cell)) {
    authors =
        listed(parse_authors(cell.substr(1, cell.size() - 2), {Commas::between_words, false}, ids.size()));
  } else {
    authors = listed(parse_authors(unwrapped(cell), habits_, ids.size()));
  }

  // Unless the list ends in a gap, there is no telling whose id is missing.
  const bool open_ended = !ids.empty() && holds(id_cell.substr(id_cell.size() - 1), ";|,");
  if (!ids.empty() && !cell.empty() &&
      (open_ended ? ids.size() > authors.size() : ids.size() != authors.size()))
    throw InputError(fmt::format("there are {} author ids and {} names", ids.size(), authors.size()));
  give_ids(std::move(ids), authors);
  return authors;
}

}  // namespace carl
