#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/formats/reading.h"

namespace carl {
namespace {

struct TaggedRecord {
  using Value = std::optional<std::string>;

  Value id, title, abstract, authors, venue, year;
  Value references;  ///< one a line
  Value unused;
  Index line = 0;
  std::size_t bytes = 0;
};

struct AminerTag {
  std::string_view text;
  TaggedRecord::Value TaggedRecord::* field;
};

/// Those of every dialect. A tag comes before any that it starts with.
constexpr auto kAminerTags = std::to_array<AminerTag>({
    {"#%", &TaggedRecord::references},
    {"#*", &TaggedRecord::title},
    {"#@", &TaggedRecord::authors},
    {"#!", &TaggedRecord::abstract},
    {"#index", &TaggedRecord::id},
    {"#year", &TaggedRecord::year},
    {"#t", &TaggedRecord::year},
    {"#citation", &TaggedRecord::unused},
    {"#conf", &TaggedRecord::venue},
    {"#c", &TaggedRecord::venue},
    {"#arnetid", &TaggedRecord::unused},
    {"#o", &TaggedRecord::unused},
});

Cells aminer_cells(TaggedRecord record) {
  static const Dialect aminer{.name = "AMiner text", .authors = ListStyle::commas, .markup = Markup::html};
  Cells cells{.dialect = &aminer, .line = record.line, .id_source = kOwnIds, .has_sure_year = true};
  for (const auto& [field, value] : {std::pair(Field::id, &record.id),
                                     {Field::title, &record.title},
                                     {Field::abstract, &record.abstract},
                                     {Field::authors, &record.authors},
                                     {Field::venue, &record.venue},
                                     {Field::year, &record.year}})
    cells[field] = std::move(*value).value_or("");
  if (cells[Field::id].empty()) throw InputError("the record has no #index");

  cells.cited = split(record.references.value_or(""), "\n");
  return cells;
}

class Reader {
 public:
  explicit Reader(Reading& reading) : reading_(reading) {}

  void add_line(std::string_view line) {
    if (line.starts_with("\uFEFF")) line.remove_prefix(3);  // where files were joined
    if (line.empty()) {
      after_gap_ = true;
      return;
    }
    const auto tag =
        std::ranges::find_if(kAminerTags, [&](const AminerTag& t) { return line.starts_with(t.text); });
    if (tag != kAminerTags.end()) {
      add_field(tag->field, trim(line.substr(tag->text.size())));
    } else if (after_gap_ && is_number(line) && line.size() < 12) {
      promised_ += std::stoll(std::string(line));
      return;
    } else if (line.starts_with('#')) {
      if (line.size() > 1 && line[1] >= 'a' && line[1] <= 'z') reading_.keys().note_unused(line.substr(0, 2));
      last_ = &TaggedRecord::unused;
    } else if (last_ == &TaggedRecord::title || last_ == &TaggedRecord::abstract ||
               last_ == &TaggedRecord::venue) {
      *(record_.*last_) += fmt::format(" {}", line);
    } else if (last_ != &TaggedRecord::unused) {
      stray_ = fmt::format("line {} starts with no tag: '{}'", reading_.file().line(), excerpt(line));
    }
    after_gap_ = false;
    reading_.check_size(record_.line, record_.bytes += line.size());
  }

  void finish() {
    end_record();
    if (records_ < promised_)
      reading_.reject_as_cut_short(
          fmt::format("it says that it has {} records, and has {}", promised_, records_));
  }

 private:
  void add_field(TaggedRecord::Value TaggedRecord::* field, std::string_view value) {
    const bool repeats = field == &TaggedRecord::references || field == &TaggedRecord::unused;
    const bool opens = field == &TaggedRecord::title || field == &TaggedRecord::id;
    if ((after_gap_ && opens) || (!repeats && record_.*field)) end_record();
    if (record_.line == 0) record_.line = reading_.file().line();
    TaggedRecord::Value& text = record_.*field;
    if (text) {
      text->append("\n").append(value);
    } else {
      text.emplace(value);
    }
    last_ = field;
  }

  void end_record() {
    if (record_.line == 0) return;
    ++records_;
    const Index line = record_.line;
    Cells cells;
    try {
      cells = aminer_cells(std::exchange(record_, {}));
    } catch (const InputError& error) {
      cells = {.line = line, .fault = error.what()};
    }
    if (!stray_.empty()) cells.fault = std::exchange(stray_, {});
    reading_.add(std::move(cells));
  }

  Reading& reading_;
  TaggedRecord record_;
  TaggedRecord::Value TaggedRecord::* last_ = &TaggedRecord::unused;
  std::string stray_;
  bool after_gap_ = true;
  Index promised_ = 0;
  Index records_ = 0;
};

}  // namespace

std::string_view read_aminer_text(Reading& reading) {
  reading.file().allow_invalid_bytes();
  Reader reader(reading);
  while (const auto line = reading.file().next_line()) reader.add_line(trim(*line));
  reader.finish();
  return "AMiner text";
}

}  // namespace carl
