// From a record's cells to its authors.

#include <algorithm>

#include "core/io/characters.h"
#include "core/read/formats/cells.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/markup.h"
#include "core/read/formats/plain_rows.h"
#include "core/read/names/spelling.h"

namespace carl {
namespace {

using Names = std::vector<std::string>;

/// At each "and" that stands outside braces.
Names bibtex_names(std::string_view cell) {
  std::string marked = one_line(cell);
  int depth = 0;
  for (std::size_t at = 0; at < marked.size(); ++at) {
    depth += marked[at] == '{' ? 1 : marked[at] == '}' ? -1 : 0;
    if (depth == 0 && same_name(std::string_view(marked).substr(at, 5), " and "))
      marked.replace(at, 4, "\n   ");
  }
  Names names;
  for (const std::string& item : split(marked, "\n")) {
    // People also type commas or semicolons where "and" belongs.
    const std::string name = without_tex(item);
    const bool listed = !item.starts_with('{') && (has_semicolons(name) || std::ranges::count(name, ',') > 2);
    for (std::string& one : listed ? split_names(name) : Names{name}) names.push_back(std::move(one));
  }
  return names;
}

/// Before each word that follows a surname with no space between.
Names run_together_names(std::string_view cell) {
  static constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"Mc", "Mac", "De", "Del", "Di", "Du", "El", "Al", "La", "Le", "St.", "Van", "Von", "Fitz"});
  Names names(1);
  UChar32 last = ' ';
  for_each_character(cell, [&](UChar32 character, std::string_view bytes) {
    const std::string_view name = names.back();
    const bool joined = u_isupper(character) && (u_isalpha(last) || last == '.');
    if (const std::size_t space = joined ? name.rfind(' ') : std::string_view::npos;
        space != std::string_view::npos) {
      const std::string_view rest = cell.substr(bytes.data() - cell.data() + bytes.size(), 64);
      const std::string_view word = rest.substr(0, rest.find(' '));
      const bool given_follows = word.size() < rest.size() && !word.empty() && !has_any(word, u_isupper);
      // Du and Le are also whole surnames, which a given name and then a space follow.
      const bool is_prefix = std::ranges::count(kPrefixes, name.substr(space + 1)) > 0;
      if ((u_islower(last) && !is_prefix) ||
          (given_follows && has_any(word, u_islower) && !name.ends_with(" Mc")))
        names.emplace_back();
    }
    names.back() += bytes;
    last = character;
  });
  check_list_size(names.size());
  return names;
}

/// "Roe, Jane (57193000001); ...", or names alone, with semicolons or commas between them.
Names scopus_names(std::string_view cell, Names& ids) {
  const bool whole = cell.ends_with(')') || ids.size() == 1 || is_inverted(cell);
  Names names = whole ? split(cell, ";") : split_names(cell);
  ids.resize(std::max(ids.size(), names.size()));
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t open = names[i].rfind('(');
    if (open == std::string::npos || !names[i].ends_with(')')) continue;
    std::string id = names[i].substr(open + 1, names[i].size() - open - 2);
    if (!is_number(id)) continue;
    ids[i] = std::move(id);
    names[i] = one_line(names[i].substr(0, open));
  }
  return names;
}

std::string without_null(std::string name) {
  const std::size_t at = name.find(" null ");
  return at == std::string::npos ? name : name.erase(at, 5);
}

/// Without what stands for an unknown part, or for further authors. Empty if nothing else is left.
std::string real_name(std::string_view name) {
  static constexpr auto kNobody =
      std::to_array<std::string_view>({"[Anonymous]", "Anonymous", "No authors listed", "others", "et al",
                                       "et al.", "Deleted Author", "null"});
  for (const std::string_view start : {"null ", "undefined ", "None ", "nan "}) {
    if (name.starts_with(start)) name.remove_prefix(start.size());
  }
  for (const std::string_view end : {"...", "…", " et al.", " et al", " null", " undefined", " ", ","}) {
    if (name.ends_with(end)) name.remove_suffix(end.size());
  }
  for (const std::string_view start : {"...", "…", ". . ."}) {
    if (name.starts_with(start)) name.remove_prefix(start.size());
  }
  const bool has_letters =
      std::ranges::any_of(name, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0; });
  return has_letters && std::ranges::count(kNobody, name) == 0 ? without_null(one_line(name)) : "";
}

bool is_real_id(const std::string& id, std::string_view source) {
  // A spreadsheet that saves 5.72E+10 again writes 57200000000.
  if (source == "scopus") return is_number(id) && !id.ends_with("000000");
  // The others are e-mail addresses and searches.
  if (source == "openreview") return id.starts_with('~');
  return !is_void_id(id);
}

/// From "Roe, Jane/0000-0002-1825-0097; ...", to the one author whom each name fits.
void add_orcids(std::string_view text, std::vector<Mention>& authors) {
  constexpr std::size_t kMostPairs = 10'000'000;
  std::vector<Spelling> spellings;
  spellings.reserve(authors.size());
  for (const Mention& author : authors) spellings.push_back(Spelling::of_person(author.name));
  std::vector<bool> contested(authors.size());
  for (std::size_t pairs = 0; pairs < kMostPairs; pairs += authors.size()) {
    const std::string_view before = text;
    const std::string orcid = take_orcid(text);
    if (orcid.empty()) break;
    const std::string_view name = before.substr(0, std::min(before.find('/'), before.size() - text.size()));
    const auto at = closest_spelling(Spelling::of_person(name), spellings);
    if (!at) continue;
    if (!authors[*at].orcid.empty() && authors[*at].orcid != orcid) contested[*at] = true;
    authors[*at].orcid = contested[*at] ? "" : orcid;
  }
}

std::vector<Mention> listed_people(const Cells& cells, const PlainRows& columns) {
  const std::string& cell = cells[Field::authors];
  const ListStyle style = cells.dialect->authors;
  const std::size_t comma = cell.find_first_of(",;");
  const bool separated = comma != std::string::npos && cell.compare(comma, 4, ", Jr") != 0;
  if (style == ListStyle::by_column || (style == ListStyle::run_together && separated))
    return columns.authors_of(cells);
  Names ids = split(cells[Field::author_ids], ";");
  for (std::string& id : ids) id = columns.id_of(cells, id);
  Names names = style == ListStyle::scopus   ? scopus_names(cell, ids)
                : style == ListStyle::bibtex ? bibtex_names(cell)
                : style == ListStyle::items  ? split_items(cell)
                                             : run_together_names(cell);
  return pair_up(std::move(ids), std::move(names));
}

}  // namespace

std::vector<Mention> authors_of(Cells& cells, const PlainRows& columns) {
  const Dialect& dialect = *cells.dialect;
  std::vector<Mention> given = cells.people ? std::move(*cells.people) : listed_people(cells, columns);
  if (cells.people && !cells[Field::author_ids].empty()) {
    const Names ids = split(cells[Field::author_ids], ";");
    for (std::size_t i = 0; i < ids.size() && ids.size() == given.size(); ++i) given[i].id = ids[i];
  }
  for (std::string& group : split(cells[Field::groups], "\n")) given.push_back({.name = std::move(group)});

  std::vector<Mention> authors;
  authors.reserve(given.size());
  for (Mention& author : given) {
    if (!is_real_id(author.id, dialect.author_ids)) author.id.clear();
    if (auto real = named(std::move(author.id), real_name(author.name), dialect.author_ids))
      authors.emplace_back(std::move(*real)).orcid = std::move(author.orcid);
  }
  if (!authors.empty() && !cells[Field::orcids].empty())
    add_orcids(dialect.markup == Markup::tex ? without_tex(cells[Field::orcids]) : cells[Field::orcids],
               authors);
  return authors;
}

}  // namespace carl
