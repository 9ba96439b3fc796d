#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/read/papers/fields.h"
#include "core/read/papers/formats.h"
#include "core/read/papers/lists.h"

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

Paper tagged_paper(const TaggedRecord& record) {
  Paper paper;
  paper.id = one_line(record.id.value_or(""));
  if (paper.id.empty()) throw InputError("the record has no #index");
  paper.title = without_markup(record.title.value_or(""));
  paper.abstract = without_markup(record.abstract.value_or(""));
  paper.authors = pair_up({}, split_names(record.authors.value_or("")));
  paper.venue = named("", one_line(record.venue.value_or("")));
  paper.year = year_of(record.year.value_or(""));
  paper.references = split(record.references.value_or(""), "\n");
  return paper;
}

class Reader {
 public:
  explicit Reader(const Reading& reading) : reading_(reading) {}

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
      if (line.size() > 1 && line[1] >= 'a' && line[1] <= 'z') unknown_tags_.emplace(line.substr(0, 2));
      last_ = &TaggedRecord::unused;
    } else if (last_ == &TaggedRecord::title || last_ == &TaggedRecord::abstract ||
               last_ == &TaggedRecord::venue) {
      *(record_.*last_) += fmt::format(" {}", line);
    } else if (last_ != &TaggedRecord::unused) {
      stray_ = fmt::format("line {} starts with no tag: '{}'", reading_.file.line(), excerpt(line));
    }
    after_gap_ = false;
    reading_.check_size(record_.line, record_.bytes += line.size());
  }

  void finish() {
    end_record();
    const std::string path = reading_.file.path().string();
    if (!unknown_tags_.empty())
      reading_.reporter.note(fmt::format("Tags of {} that are not used: {}", path, unknown_tags_));
    // Extracts keep the count of the whole release, so this is no error.
    if (records_ < promised_) {
      reading_.reporter.warn(fmt::format("{} says that it has {} records, and has {}; is it cut short?", path,
                                         promised_, records_));
    }
  }

 private:
  void add_field(TaggedRecord::Value TaggedRecord::* field, std::string_view value) {
    const bool repeats = field == &TaggedRecord::references || field == &TaggedRecord::unused;
    const bool opens = field == &TaggedRecord::title || field == &TaggedRecord::id;
    if ((after_gap_ && opens) || (!repeats && record_.*field)) end_record();
    if (record_.line == 0) record_.line = reading_.file.line();
    TaggedRecord::Value& text = record_.*field;
    (text ? * text += '\n' : text.emplace()) += value;
    last_ = field;
  }

  void end_record() {
    if (record_.line == 0) return;
    ++records_;
    reading_.add(record_.line,
                 [&] { return stray_.empty() ? tagged_paper(record_) : throw InputError(stray_); });
    record_ = {};
    stray_.clear();
  }

  const Reading& reading_;
  TaggedRecord record_;
  TaggedRecord::Value TaggedRecord::* last_ = &TaggedRecord::unused;
  std::string stray_;
  bool after_gap_ = true;
  Index promised_ = 0;
  Index records_ = 0;
  std::set<std::string> unknown_tags_;
};

}  // namespace

std::string_view read_aminer_text(const Reading& reading) {
  Reader reader(reading);
  while (const auto line = reading.file.next_line()) reader.add_line(trim(*line));
  reader.finish();
  return "AMiner text";
}

}  // namespace carl
