#include "core/read/formats/plain_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/read/formats/fields.h"
#include "core/read/formats/json_text.h"
#include "core/read/formats/lists.h"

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

/// With a space for each line break that falls inside a name, and so has a comma or a lone word beside it.
std::string unwrapped(std::string_view cell) {
  const auto is_stump = [](const std::string& line) { return !holds(line, " ,0123456789"); };
  std::string text;
  std::string last;
  for (const std::string& line : split(cell, "\n")) {
    if (line.empty()) continue;
    const bool wraps = last.ends_with(',') || line.starts_with(',') || is_stump(last) || is_stump(line);
    text += text.empty() || last.ends_with('-') ? "" : wraps ? " " : "\n";
    text += line;
    last.assign(wraps && !last.empty() ? 1 : 0, ' ') += line;  // no longer a lone word
  }
  return text;
}

/// "Roe J, Wu BA", whose commas separate authors wherever it stands.
bool is_pubmed_list(std::string_view text) {
  const Strings names = split(text, ", ");
  return names.size() > 1 && std::ranges::all_of(names, [](std::string_view name) {
           for (const std::string_view suffix : {".", " Jr", " Sr", " 2nd", " 3rd"}) {
             if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
           }
           const std::size_t space = name.rfind(' ');
           return space != std::string_view::npos && name.size() - space <= 5 &&
                  name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ.", space + 1) == std::string_view::npos;
         });
}

bool is_whole_float(std::string_view text) {
  return text.ends_with(".0") && is_number(text.substr(0, text.size() - 2));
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

/// Counts of how the sampled cells of authors look.
struct AuthorCensus {
  AuthorCensus(std::span<const Cells> sample, const std::function<bool(std::string_view)>& is_person) {
    Index doubtful = 0;  // "Garcia Lopez, Ana Maria"
    for (const Cells& row : sample) {
      const std::string cell = unwrapped(row[Field::authors].substr(0, 4096));
      inner_stops |= cell.find('.') < std::min(cell.find(';'), cell.size() - 1);
      closed +=
          cell.ends_with('.') && !cell.ends_with("Jr.") && !cell.ends_with("Sr.") && !cell.ends_with("..")
              ? 1
              : 0;
      if (is_marked(cell) || holds(cell, "\n")) {
        marked += is_marked(cell) || is_inverted(cell.substr(0, cell.find('\n'))) ? 1 : 0;
      } else if (in_brackets(cell) || !holds(cell, ",") || split_names_at_commas(cell).size() < 2) {
        continue;
      } else if (is_inverted(cell)) {
        ++inverted;
      } else if (std::ranges::count(cell, ',') > 1 || holds(cell, ".&") || is_pubmed_list(cell)) {
        ++listed;
      } else {
        ++(is_person && is_person(cell) ? inverted : doubtful);
      }
    }
    // Few people have two surnames and two given names.
    (marked + inverted >= doubtful && marked + inverted > listed ? inverted : listed) += doubtful;
  }

  [[nodiscard]] bool mostly_marked() const { return marked > 0 && marked >= listed; }
  [[nodiscard]] bool mostly_listed() const { return listed >= inverted; }
  /// Whether a full stop ends the lists, as against an initial.
  [[nodiscard]] bool closing_stops() const { return listed > 0 && 2 * closed > listed && !inner_stops; }

  Index marked = 0;    ///< Roe, Jane; Wu, Bo
  Index listed = 0;    ///< Jane Roe, Bo Wu
  Index inverted = 0;  ///< Roe, Jane
  Index closed = 0;    ///< ends with a full stop
  bool inner_stops = false;
};

/// What separates two authors. Each kind includes those before it.
enum class Separators { marks, conjunctions, commas };

struct AuthorDialect {
  bool (*fits)(const AuthorCensus&);
  Separators separators;
  std::string_view ending;  ///< of the whole list
  std::string_view remark;
};

namespace {

constexpr std::string_view kListed =
    "commas separate authors; if one stands inside a name, end the cell with a semicolon";
constexpr std::string_view kInverted =
    "an author is written 'Surname, Given'; put semicolons between authors";

/// A column is read in the first of these that fits it.
constexpr auto kAuthorDialects = std::to_array<AuthorDialect>({
    // Roe, Jane; Wu, Bo
    {[](const AuthorCensus& cells) { return cells.mostly_marked(); }, Separators::marks, "",
     "semicolons or bars separate authors, and commas do not"},
    // Roe J, Wu B. (PubMed)
    {[](const AuthorCensus& cells) { return cells.mostly_listed() && cells.closing_stops(); },
     Separators::commas, ".", kListed},
    // Jane Roe, Bo Wu and Ann Lee
    {[](const AuthorCensus& cells) { return cells.mostly_listed(); }, Separators::commas, "", kListed},
    // Roe, Jane and Wu, Bo.
    {[](const AuthorCensus& cells) { return cells.closing_stops(); }, Separators::conjunctions, ".",
     kInverted},
    // Roe, Jane and Wu, Bo (BibTeX)
    {[](const AuthorCensus&) { return true; }, Separators::conjunctions, "", kInverted},
});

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
  const AuthorCensus census(sample, is_person);
  dialect_ =
      &*std::ranges::find_if(kAuthorDialects, [&](const auto& dialect) { return dialect.fits(census); });
  if (sample.empty() || sample.front().dialect->authors != ListStyle::by_column) return;
  if (census.listed > 0 || (census.inverted > 0 && !census.mostly_marked()))
    remarks_.push_back(dialect_->remark);
  if (counts_references_) remarks_.emplace_back("the column of references holds counts, and is not used");
}

Strings PlainRows::names_of(std::string_view cell) const {
  const Separators separators = in_brackets(cell) ? Separators::commas : dialect_->separators;
  if (separators == Separators::marks) {
    Strings names;
    for (std::string& item : marked_items("authors", cell)) {
      for (std::string& name : is_pubmed_list(item) ? split(item, ",") : Strings{std::move(item)})
        names.push_back(std::move(name));
    }
    return names;
  }
  const bool commas = separators == Separators::commas;
  std::string text = commas && holds(cell, ",") ? one_line(cell) : std::string(cell);  // it may be wrapped
  for (const std::string_view end : std::array<std::string_view, 3>{" et al.", " et al", dialect_->ending}) {
    if (text.ends_with(end)) text.resize(text.size() - end.size());
  }
  Strings names;
  for (const std::string& item : marked_items("authors", text)) {
    if (commas && !dialect_->ending.empty() && !names.empty() &&
        !holds(item, ",")) {  // one of PubMed's groups, which may have "and"
      names.push_back(item);
      continue;
    }
    for (const std::string& group : split(item, " & ")) {
      for (std::string& part : split(group, " and ")) {
        for (std::string& name : commas ? split_names_at_commas(part) : Strings{std::move(part)})
          names.push_back(std::move(name));
        check_list_size(names.size());
      }
    }
  }
  return names;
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

std::vector<Mention> PlainRows::authors_of(const Cells& cells) const {
  const std::string& cell = cells[Field::authors];
  const std::string& id_cell = cells[Field::author_ids];
  Strings ids = ids_of("author_ids", id_cell, true);
  for (std::string& id : ids)
    id = std::ranges::count(kMissingValues, id) > 0 ? "" : id_of(cells, std::move(id));
  if (ids.empty() && is_literal(cell)) return read_json_list("authors", cell);
  Strings names = is_literal(cell) ? marked_items("authors", cell) : names_of(unwrapped(cell));

  // Unless the list ends in a gap, there is no telling whose id is missing.
  const bool open_ended = !ids.empty() && holds(id_cell.substr(id_cell.size() - 1), ";|,");
  if (!ids.empty() && !names.empty() && (open_ended ? ids.size() > names.size() : ids.size() != names.size()))
    throw InputError(fmt::format("there are {} author ids and {} names", ids.size(), names.size()));
  return pair_up(std::move(ids), std::move(names));
}

}  // namespace carl
