#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/io/times.h"
#include "core/read/papers/cells.h"
#include "core/read/papers/fields.h"
#include "core/read/papers/formats.h"
#include "core/read/papers/lists.h"

namespace carl {
namespace {

struct Tag {
  std::string_view text;
  std::string Cells::* field;
  bool list = false;  ///< whether a further line is a further item
};

constexpr auto kTags = std::to_array<Tag>({
    {"UT", &Cells::id},
    {"DI", &Cells::doi},
    {"TI", &Cells::title},
    {"AB", &Cells::abstract},
    {"AU", &Cells::authors, true},
    {"AF", &Cells::full_names, true},
    {"SO", &Cells::venue},
    {"PY", &Cells::year},
    {"EA", &Cells::early_access},
    {"VL", &Cells::volume},
    {"BP", &Cells::page},
    {"CR", &Cells::references, true},
});

/// Empty for a line that continues a field.
std::string_view tag_of(std::string_view line) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const bool tagged = line.size() >= 2 && is_capital(line[0]) &&
                      (is_capital(line[1]) || is_number(line.substr(1, 1))) &&
                      trim(line.substr(2, 1)).empty();
  return line.substr(0, tagged ? 2 : 0);
}

/// The lines around the records. Where exports were joined, EF may run into the next one's FN.
bool is_frame(std::string_view line) {
  return line.starts_with("EF") || line.starts_with("FN ") || line.starts_with("VR ");
}

/// Reads up to ER, or up to the next record if that starts sooner. Returns what is wrong with it, if
/// anything.
std::string read_record(const Reading& reading, std::string_view first_line, Cells& cells) {
  TextFile& file = reading.file;
  const Index start = file.line();
  const Tag* field = nullptr;
  std::size_t bytes = 0;
  std::string fault;
  for (std::optional<std::string_view> line = first_line; line; line = file.next_line()) {
    const std::string_view tag = tag_of(*line);
    if (tag == "ER") return fault;
    if (!tag.empty()) {
      const auto known = std::ranges::find(kTags, tag, &Tag::text);
      field = known == kTags.end() ? nullptr : &*known;
    } else if (!trim(line->substr(0, 1)).empty() && (field == nullptr || field->field != &Cells::abstract)) {
      fault = fmt::format("line {} starts with no tag, and is not indented", file.line());
    }
    reading.check_size(start, bytes += line->size());
    if (const std::string_view value = trim(line->substr(tag.size())); field != nullptr && !value.empty())
      (cells.*field->field += value) += field->list ? '\n' : ' ';
    if (file.peek(3).starts_with("PT ")) return "the record has no ER before the next one's PT";
  }
  throw error_at(file.path(), start, "the file is cut short: the record that starts here has no ER");
}

std::vector<std::string> items_of(std::string_view list) {
  for (const std::string_view separator : {"\n", "; "}) {
    if (list.find(separator) != std::string_view::npos) return split(list, separator);
  }
  return split_at_semicolons(list);  // as bibliometrix saves them
}

}  // namespace

Paper web_of_science_paper(const Cells& cells) {
  std::vector<std::string> names = items_of(cells.full_names.empty() ? cells.authors : cells.full_names);
  std::erase(names, "[Anonymous]");

  Paper paper;
  paper.id = one_line(cells.id);
  paper.doi = doi_of(cells.doi);
  paper.title = without_markup(cells.title);
  paper.abstract = without_notice(trim(cells.abstract));
  paper.venue = named("", one_line(cells.venue));
  paper.year = cells.year.empty() ? find_year(cells.early_access) : year_of(trim(cells.year));
  if (!names.empty())
    paper.place = place_key(names[0], trim(cells.year), trim(cells.volume), trim(cells.page));
  paper.authors = pair_up({}, std::move(names));
  paper.references = items_of(cells.references);
  paper.cites_in_words = true;
  ensure_id(paper);
  return paper;
}

std::string_view read_web_of_science_text(const Reading& reading) {
  TextFile& file = reading.file;
  bool closed = false;
  while (auto line = file.next_line()) {
    if (line->starts_with("\uFEFF")) line->remove_prefix(3);
    if (trim(*line).empty()) continue;
    closed = line->starts_with("EF");
    if (is_frame(*line)) continue;
    const Index start = file.line();
    Cells cells;
    const std::string fault = tag_of(*line).empty() || tag_of(*line) == "ER"
                                  ? fmt::format("a record starts with PT, and this is '{}'", excerpt(*line))
                                  : read_record(reading, *line, cells);
    reading.add(start, [&] { return fault.empty() ? web_of_science_paper(cells) : throw InputError(fault); });
  }
  if (!closed)
    reading.reporter.warn(fmt::format("{} does not end with EF; is it cut short?", file.path().string()));
  return "Web of Science text";
}

}  // namespace carl
