#include "core/read/formats/cells.h"

#include "core/read/formats/affiliations.h"
#include "core/read/formats/conference_entry.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/markup.h"
#include "core/read/formats/openalex.h"
#include "core/read/formats/plain_rows.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Empty if the text lacks the mark. In a link, a parameter ends at the next &.
std::string_view at_mark(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark.substr(1));
  if (at == std::string_view::npos) return {};
  if (mark[0] == '<') return text.substr(0, at);
  text.remove_prefix(at + mark.size() - 1);
  return mark.ends_with('=') ? text.substr(0, text.find('&')) : text;
}

std::string plain_text(std::string_view text, const Dialect& dialect) {
  if (dialect.markup == Markup::none) return one_line(text);
  return without_html(dialect.markup == Markup::tex ? without_tex(text) : text);
}

bool has_bracketed_year(std::string_view text) {
  for (auto at = text.find('('); at != std::string_view::npos; at = text.find('(', at + 1)) {
    if (at + 5 < text.size() && text[at + 5] == ')' && is_number(text.substr(at + 1, 4))) return true;
  }
  return false;
}

/// Semicolons also stand inside titles and between authors, so a reference runs on until it has had its year.
std::vector<std::string> scopus_references(std::string_view cell) {
  std::vector<std::string> references;
  bool open = false;
  for (const std::string& part : split(one_line(cell), "; ")) {
    if (open) {
      references.back() += "; " + part;
    } else {
      references.push_back(part);
    }
    open = !has_bracketed_year(part);
  }
  return references;
}

std::vector<std::string> references_of(Cells& cells, const PlainRows& columns) {
  if (cells.cited) return std::move(*cells.cited);
  const ListStyle style = cells.dialect->references;
  if (style == ListStyle::by_column) return columns.references_of(cells);
  const std::string& cell = cells[Field::references];
  std::vector<std::string> references =
      style == ListStyle::scopus ? scopus_references(cell) : split_items(cell);
  if (cells.dialect->markup != Markup::tex) return references;
  for (std::string& reference : references) {
    reference = without_tex(reference);
    if (reference.ends_with('.')) reference.pop_back();
  }
  return references;
}

std::optional<Mention> venue_of(const Cells& cells) {
  if (is_void_id(cells[Field::venue_id]) || cells[Field::venue] == "Deleted Journal") return {};
  std::string_view text = cells[Field::venue].empty() ? cells[Field::event] : cells[Field::venue];
  if (text.empty() && !cells.has(Field::venue)) text = cited_venue(cells[Field::citation]);
  // OpenAlex counts citations under the tag that Web of Science gives to conferences.
  if (cells.dialect == &web_of_science_dialect() && is_number(text)) return {};
  std::string name = plain_text(text, *cells.dialect);
  // Each preprint would otherwise have a venue of its own.
  if (same_name(name.substr(0, 5), "arXiv") && name.find_first_of("0123456789") != std::string::npos)
    name = "arXiv";
  return named(cells[Field::venue_id], std::move(name), cells.dialect->author_ids);
}

}  // namespace

bool Cells::offer(const Slot& slot, std::string text) {
  if (!slot.mark.empty()) text = std::string(trim(at_mark(text, slot.mark)));
  if (text.starts_with("[No ") && text.ends_with(" available]")) text.clear();
  const bool is_own_json = dialect == &plain_dialect() && !is_table_row;
  if (!is_own_json && std::ranges::count(kMissingValues, text) > 0) text.clear();
  // In a plain record, a key that is empty says that there is no such value.
  if (text.empty() && dialect != &plain_dialect()) return false;
  const Field field = slot.field;
  if (field >= Field::affiliations) {
    (*this)[field] += text;
    (*this)[field] += '\n';
    return true;
  }
  int& rank = ranks[static_cast<int>(field)];
  if (rank == slot.rank && !is_table_row &&
      (field == Field::authors || field == Field::groups || field == Field::orcids ||
       field == Field::abstract)) {
    (*this)[field] += '\n';
    (*this)[field] += text;
    return true;
  }
  if (rank > 0 && rank <= slot.rank) return false;
  rank = slot.rank;
  (*this)[field] = std::move(text);
  if (field == Field::id) id_source = slot.source;
  if (field == Field::year) has_sure_year = slot.sure && !dialect->has_free_dates;
  return true;
}

Paper paper_of(Cells cells, const PlainRows& columns) {
  if (!cells.fault.empty()) throw InputError(cells.fault);
  const Dialect& dialect = *cells.dialect;
  const auto id_text = [&](Field field) {
    std::string text = one_line(cells[field]);
    if (dialect.authors == ListStyle::bibtex)
      std::erase_if(text, [](char c) { return c == '\\' || c == '{' || c == '}'; });
    return text;
  };
  Paper paper;
  paper.id = columns.id_of(cells, id_text(Field::id));
  paper.source = source_of(paper.id, cells.id_source);
  paper.doi = doi_of(id_text(Field::doi));
  paper.title = plain_text(cells[Field::title], dialect);
  if (!cells[Field::subtitle].empty()) paper.title += ": " + plain_text(cells[Field::subtitle], dialect);
  paper.abstract = cells[Field::abstract].empty() ? without_html(cells[Field::inverted_abstract])
                                                  : plain_text(cells[Field::abstract], dialect);
  if (dialect.has_notices) paper.abstract.resize(without_notice(paper.abstract).size());
  paper.entry = conference_entry(cells);
  add_authors(cells, columns, paper);
  std::ranges::move(affiliations_of(cells, paper.authors), std::back_inserter(paper.affiliations));
  paper.venue = venue_of(cells);
  paper.year = cells.has_sure_year ? year_of(trim(cells[Field::year])) : first_year(cells[Field::year]);
  if (!cells.has(Field::year) && cited_venue(cells[Field::citation]) != cells[Field::citation])
    paper.year = citation_year(cells[Field::citation]);
  paper.references = references_of(cells, columns);
  std::erase_if(paper.references, is_void_id);
  paper.cites_in_words = dialect.references != ListStyle::by_column;
  if (!paper.authors.empty() && paper.year) {
    const std::string_view pages = cells[Field::page];
    const std::string_view first_page = trim(pages.substr(0, std::min(pages.find('-'), pages.find("–"))));
    paper.place = place_key(paper.authors.front().name, std::to_string(*paper.year),
                            without_fraction(trim(cells[Field::volume])), without_fraction(first_page));
  }
  give_openalex_links(paper);
  ensure_id(paper);
  return paper;
}

}  // namespace carl
