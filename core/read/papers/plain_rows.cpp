#include "core/read/papers/plain_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/read/papers/fields.h"
#include "core/read/papers/json_text.h"
#include "core/read/papers/lists.h"

namespace carl {
namespace {

using Strings = std::vector<std::string>;

bool holds(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
}

std::string_view given(std::string_view cell) {
  return std::ranges::count(kMissingValues, cell) > 0 ? "" : cell;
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
  return has_semicolons(cell) ? split_at_semicolons(cell) : split(cell, holds(cell, "|") ? "|" : "\n");
}

bool is_marked(std::string_view cell) {
  return has_semicolons(cell) || holds(cell, "|");
}

/// "Roe, Jane", or BibTeX's "van Roe, Jane Ann and Wu, Bo".
bool is_inverted(std::string_view cell) {
  const Strings names = split(cell, " and ");
  const auto one_comma = [](const std::string& name) {
    return std::ranges::count(name, ',') == 1 && !name.ends_with(',');
  };
  if (!std::ranges::all_of(names, one_comma)) return false;
  const std::string_view first = names.front();
  const std::size_t comma = first.find(',');
  return names.size() > 1 || !holds(trim(first.substr(0, comma)), " ") ||
         !holds(trim(first.substr(comma + 1)), " ");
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
  explicit AuthorCensus(std::span<const Cells> sample) {
    for (const Cells& row : sample) {
      const std::string_view cell = row.authors;
      inner_stops |= cell.find('.') < cell.size() - 1;
      closed += cell.ends_with('.') && !cell.ends_with("Jr.") && !cell.ends_with("Sr.") ? 1 : 0;
      if (is_marked(cell)) {
        ++marked;
      } else if (!in_brackets(cell) && holds(cell, ",") && split_names_at_commas(cell).size() > 1) {
        ++(is_inverted(cell) ? inverted : listed);
      }
    }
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

constexpr std::string_view kListed = "commas separate authors";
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

PlainRows::PlainRows(std::span<const Cells> sample)
    : commas_part_references_(std::ranges::none_of(sample, is_marked, &Cells::references)) {
  const AuthorCensus census(sample);
  dialect_ =
      &*std::ranges::find_if(kAuthorDialects, [&](const auto& dialect) { return dialect.fits(census); });
  const bool commas_in_doubt = census.listed > 0 || (census.inverted > 0 && !census.mostly_marked());
  if (commas_in_doubt) remark_ = dialect_->remark;
}

Strings PlainRows::names_of(std::string_view cell) const {
  const Separators separators = in_brackets(cell) ? Separators::commas : dialect_->separators;
  if (separators == Separators::marks) return marked_items("authors", cell);
  const bool commas = separators == Separators::commas;
  std::string text = commas && holds(cell, ",") ? one_line(cell) : std::string(cell);  // it may be wrapped
  for (const std::string_view end : std::array<std::string_view, 3>{" et al.", " et al", dialect_->ending}) {
    if (text.ends_with(end)) text.resize(text.size() - end.size());
  }
  Strings names;
  for (const std::string& item : marked_items("authors", text)) {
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

Paper PlainRows::paper_of(const Cells& cells) const {
  Paper paper;
  paper.id = one_line(given(cells.id));
  paper.doi = doi_of(given(cells.doi).empty() && cells.id.starts_with("10.") ? cells.id : cells.doi);
  paper.title = one_line(given(cells.title));
  paper.abstract = one_line(given(cells.abstract));
  paper.venue = named("", one_line(given(cells.venue)));
  paper.year = year_of(given(cells.year));
  paper.references = ids_of("references", given(cells.references), commas_part_references_);

  Strings ids = ids_of("author_ids", given(cells.author_ids), true);
  for (std::string& id : ids) {
    if (given(id).empty() || id.ends_with("A9999999999")) id.clear();  // OpenAlex's id for anyone unknown
  }
  const std::string_view authors = given(cells.authors);
  if (ids.empty() && is_literal(authors)) {
    paper.authors = read_json_list("authors", authors);
    std::erase_if(paper.authors, [](const Named& author) { return author.id.empty(); });
  } else {
    const Strings names = is_literal(authors) ? marked_items("authors", authors) : names_of(authors);
    // Unless the list ends in a gap, there is no telling whose id is missing.
    const bool open_ended =
        !ids.empty() && holds(cells.author_ids.substr(cells.author_ids.size() - 1), ";|,");
    if (!ids.empty() && !names.empty() &&
        (open_ended ? ids.size() > names.size() : ids.size() != names.size()))
      throw InputError(fmt::format("there are {} author ids and {} names", ids.size(), names.size()));
    paper.authors = pair_up(ids, names);
  }
  ensure_id(paper);
  return paper;
}

}  // namespace carl
