#include "core/read/formats/authors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/markup.h"
#include "core/read/formats/plain_rows.h"
#include "core/read/names/spelling.h"
#include "core/text/characters.h"

namespace carl {
namespace {

using Names = std::vector<std::string>;

/// biblatex's "family=Roe, given=Jane" as "Roe, Jane". Empty for a name in any other form.
std::string extended_name(std::string_view item) {
  std::map<std::string, std::string> parts;
  for (const std::string& part : split(without_tex(item), ",")) {
    if (const std::size_t sign = part.find('='); sign != std::string::npos)
      parts[one_line(part.substr(0, sign))] = one_line(part.substr(sign + 1));
  }
  if (!parts.contains("family")) return "";
  std::string name = one_line(parts["prefix"] + ' ' + parts["family"]);
  for (const char* key : {"given", "suffix"}) name += parts[key].empty() ? "" : ", " + parts[key];
  return name;
}

/// BibTeX cuts at each "and" that stands outside braces. People also type other separators in its place.
std::vector<ListedAuthor> bibtex_authors(std::string_view cell) {
  std::string marked = one_line(cell);
  int depth = 0;
  for (std::size_t at = 0; at < marked.size(); ++at) {
    if (marked[at] == '{') ++depth;
    if (marked[at] == '}') --depth;
    if (depth == 0 && same_name(std::string_view(marked).substr(at, 5), " and "))
      marked.replace(at, 4, "\n   ");
  }
  std::vector<WrittenAuthor> authors;
  for (const std::string& item : split(marked, "\n")) {
    const bool is_literal = item.starts_with('{') && item.ends_with('}') && !item.starts_with("{\\");
    const std::string extended = item.find('=') == std::string::npos ? "" : extended_name(item);
    if (is_literal || !extended.empty()) {
      authors.push_back(parse_author(is_literal ? without_tex(item) : extended));
    } else {
      std::ranges::move(parse_authors(without_tex(item), {}), std::back_inserter(authors));
    }
  }
  return listed(std::move(authors));
}

/// With a semicolon before each word that follows a surname with no space between.
std::string parted_names(std::string_view cell) {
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
  return fmt::to_string(fmt::join(names, ";"));
}

/// "Roe, Jane (57193000001); ...", or names alone, with semicolons or commas between them.
std::vector<ListedAuthor> scopus_authors(std::string_view cell, Names ids) {
  const bool may_be_list = !cell.ends_with(')') && ids.size() != 1;
  std::vector<ListedAuthor> authors = listed(parse_authors(
      cell, {may_be_list ? Commas::between_names : Commas::inside_names, !may_be_list}, ids.size()));
  give_ids(std::move(ids), authors);
  for (ListedAuthor& author : authors) {
    if (author.affiliations.empty() || !is_number(author.affiliations.back())) continue;
    author.id = std::move(author.affiliations.back());
    author.affiliations.pop_back();
  }
  return authors;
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

std::vector<ListedAuthor> main_authors(Cells& cells, const PlainRows& columns) {
  const std::string& cell = cells[Field::authors];
  const ListStyle style = cells.dialect->authors;
  const std::size_t comma = cell.find_first_of(",;");
  const bool separated = comma != std::string::npos && cell.compare(comma, 4, ", Jr") != 0;
  if (!cells.people && (style == ListStyle::by_column || (style == ListStyle::run_together && separated)))
    return columns.authors_of(cells);
  Names ids = split(cells[Field::author_ids], ";");
  for (std::string& id : ids) id = columns.id_of(cells, id);
  std::vector<ListedAuthor> authors;
  if (cells.people) {
    authors = listed(std::move(*cells.people));
    if (ids.size() != authors.size()) ids.clear();
  } else if (style == ListStyle::scopus) {
    return scopus_authors(cell, std::move(ids));
  } else if (style == ListStyle::bibtex) {
    authors = bibtex_authors(cell);
  } else if (style == ListStyle::run_together) {
    authors = listed(parse_authors(parted_names(cell), {}));
  } else if (style == ListStyle::commas) {
    authors = listed(parse_authors(cell, {Commas::between_words, false}));
  } else {
    authors = listed(parse_authors(cell, {}, ids.size()));
  }
  give_ids(std::move(ids), authors);
  return authors;
}

/// Groups, and those whom a submission names in further columns.
std::vector<ListedAuthor> further_authors(const Cells& cells) {
  std::vector<WrittenAuthor> authors;
  for (const std::string& group : split(cells[Field::groups], "\n")) authors.push_back(parse_author(group));
  if (!cells[Field::more_authors].empty())
    std::ranges::move(parse_authors(cells[Field::more_authors], {}), std::back_inserter(authors));
  if (!cells[Field::given_name].empty() || !cells[Field::surname].empty())
    authors.push_back(parse_author(cells[Field::given_name] + ' ' + cells[Field::surname]));
  return listed(std::move(authors));
}

}  // namespace

std::vector<ListedAuthor> listed(std::vector<WrittenAuthor> authors) {
  std::vector<ListedAuthor> all;
  all.reserve(authors.size());
  for (WrittenAuthor& author : authors) all.push_back({std::move(author)});
  return all;
}

std::vector<ListedAuthor> listed(std::vector<Mention> people) {
  std::vector<ListedAuthor> all;
  all.reserve(people.size());
  for (Mention& person : people) {
    WrittenAuthor author = parse_author(person.name);
    // An address is then all that tells its person from others.
    if (author.name.empty() && person.id.empty() && !author.emails.empty())
      author.name = author.emails.front();
    all.push_back({std::move(author), std::move(person.id), std::move(person.orcid)});
  }
  return all;
}

void give_ids(std::vector<std::string> ids, std::vector<ListedAuthor>& authors) {
  authors.resize(std::max(ids.size(), authors.size()));
  for (std::size_t i = 0; i < ids.size(); ++i) authors[i].id = std::move(ids[i]);
}

void add_authors(Cells& cells, const PlainRows& columns, Paper& paper) {
  const Dialect& dialect = *cells.dialect;
  std::vector<ListedAuthor> authors = main_authors(cells, columns);
  std::ranges::move(further_authors(cells), std::back_inserter(authors));
  paper.authors.reserve(authors.size());
  for (ListedAuthor& author : authors) {
    std::ranges::copy(author.affiliations, std::back_inserter(paper.entry.affiliations));
    std::ranges::move(author.emails, std::back_inserter(paper.entry.emails));
    if (!is_real_id(author.id, dialect.author_ids)) author.id.clear();
    std::optional<Mention> real = named(std::move(author.id), std::move(author.name), dialect.author_ids);
    if (!real) continue;
    for (std::string& text : author.affiliations)
      paper.affiliations.push_back({static_cast<int>(paper.authors.size()), std::move(text)});
    paper.authors.emplace_back(std::move(*real)).orcid = std::move(author.orcid);
  }
  const std::string& orcids = cells[Field::orcids];
  if (!paper.authors.empty() && !orcids.empty())
    add_orcids(dialect.markup == Markup::tex ? without_tex(orcids) : orcids, paper.authors);
}

}  // namespace carl
