#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/read/formats/fields.h"
#include "core/read/formats/reading.h"

namespace carl {
namespace {

struct TaggedLine {
  std::string_view tag;  ///< empty for a line that continues a field
  std::string_view value;
};

/// A capital, and then capitals or digits.
std::string_view leading_tag(std::string_view line) {
  if (line.empty() || line[0] < 'A' || line[0] > 'Z') return {};
  return line.substr(0, line.substr(0, 8).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"));
}

/// "TI A title"
TaggedLine spaced_line(std::string_view line) {
  const bool tagged = leading_tag(line).size() == 2 && trim(line.substr(2, 1)).empty();
  return {line.substr(0, tagged ? 2 : 0), trim(line.substr(tagged ? 2 : 0))};
}

/// "TI  - A title", or "PMID- 1"
TaggedLine dashed_line(std::string_view line) {
  const std::string_view tag = leading_tag(line);
  const std::size_t dash = line.find_first_not_of(' ', tag.size());
  const bool tagged = tag.size() >= 2 && dash >= 3 && dash <= 4 && line[dash] == '-' &&
                      trim(line.substr(dash + 1, 1)).empty();
  return {tagged ? tag : "", trim(line.substr(tagged ? dash + 1 : 0))};
}

struct TagSyntax {
  const Dialect& (*dialect)();
  TaggedLine (*split)(std::string_view line);
  std::string_view opening;
  std::string_view closing;  ///< with none, a record ends where the next opens
  bool lists_by_line;        ///< whether a further line of authors is a further author
  bool indents;              ///< whether a further line of a field other than the abstract must be indented
  bool framed = false;       ///< whether FN and EF stand around the records, and nothing else between them
};

constexpr auto kTagSyntaxes = std::to_array<TagSyntax>({
    {ris_dialect, dashed_line, "TY", "ER", true, false},
    {medline_dialect, dashed_line, "PMID", "", false, true},
    {medline_dialect, dashed_line, "OWN", "", false, false},  // from ERIC, which has no PMIDs
    {refworks_dialect, spaced_line, "RT", "", true, false},
    {web_of_science_dialect, spaced_line, "PT", "ER", true, true, true},
});

const TagSyntax* syntax_opened_by(std::string_view line) {
  const auto found = std::ranges::find_if(kTagSyntaxes, [&](const TagSyntax& syntax) {
    const auto [tag, value] = syntax.split(line);
    return syntax.framed ? (tag == syntax.opening && value.size() <= 1) || line.starts_with("FN ")
                         : tag == syntax.opening;
  });
  return found == kTagSyntaxes.end() ? nullptr : &*found;
}

class TaggedReader {
 public:
  TaggedReader(Reading& reading, const TagSyntax& syntax) : reading_(reading), syntax_(syntax) {}

  void add_line(std::string_view line) {
    if (trim(line).empty()) return;
    const auto [tag, value] = syntax_.split(line);
    if (record_ && tag == syntax_.opening) {
      if (!syntax_.closing.empty())
        record_->fault = fmt::format("the record has no {} before the next one's {}", syntax_.closing, tag);
      end_record();
    }
    if (!record_ && !opens_record(line, tag)) return;
    reading_.check_size(record_->line, bytes_ += line.size());
    if (tag.empty()) return continue_field(line, value);
    end_field();
    if (tag == syntax_.closing) return end_record();
    layout_ = &reading_.keys().layout_of({&syntax_.dialect(), 1}, {&tag, 1});
    value_ = value;
  }

  void finish() {
    const std::filesystem::path& path = reading_.file().path();
    if (record_ && !syntax_.closing.empty()) {
      throw error_at(
          path, record_->line,
          fmt::format("the file is cut short: the record that starts here has no {}", syntax_.closing));
    }
    if (record_) end_record();
    if (opened_ && !closed_) reading_.reject_as_cut_short("it starts with FN and does not end with EF");
  }

 private:
  bool opens_record(std::string_view line, std::string_view tag) {
    const Index number = reading_.file().line();
    // Where exports were joined, EF may run into the next one's FN.
    closed_ = line.starts_with("EF");
    opened_ |= syntax_.framed && tag == "FN";
    if (syntax_.framed ? closed_ || tag == "FN" || tag == "VR" : tag.empty()) return false;
    if (tag.empty() || tag == syntax_.closing) {
      reading_.reject(
          number, fmt::format("a record starts with {}, and this is '{}'", syntax_.opening, excerpt(line)));
      return false;
    }
    record_ = Cells{.dialect = &syntax_.dialect(), .line = number};
    bytes_ = 0;
    return true;
  }

  void continue_field(std::string_view line, std::string_view value) {
    if (syntax_.indents && trim(line.substr(0, 1)).size() == 1 && !layout_->best(Field::abstract))
      record_->fault = fmt::format("line {} starts with no tag, and is not indented", reading_.file().line());
    if (layout_->slots.empty()) return;
    const bool list = layout_->best(Field::authors) || layout_->best(Field::references) ||
                      (syntax_.framed && layout_->best(Field::affiliations));
    value_ += list && syntax_.lists_by_line ? '\n' : ' ';
    value_ += value;
  }

  void end_field() {
    if (layout_ == nullptr) return;
    for (const Slot& slot : std::exchange(layout_, nullptr)->slots) {
      // MEDLINE puts an ORCID or an affiliation after its author, where Web of Science names the author
      // again.
      const std::string& authors = (*record_)[Field::authors];
      const std::string author = authors.substr(authors.rfind('\n') + 1, 256);
      if (slot.field == Field::orcids && !syntax_.framed) {
        record_->offer(slot, author + '/' + value_);
      } else if (slot.field == Field::affiliations && syntax_.dialect == medline_dialect &&
                 !reading_.wanted().submissions) {
        record_->affiliated.emplace_back(author, one_line(value_));
      } else {
        record_->offer(slot, value_);
      }
    }
  }

  void end_record() {
    end_field();
    reading_.add(*std::exchange(record_, {}));
  }

  Reading& reading_;
  const TagSyntax& syntax_;
  std::optional<Cells> record_;
  const Layout* layout_ = nullptr;  ///< of the field that is being read
  std::string value_;
  std::size_t bytes_ = 0;
  bool opened_ = false;
  bool closed_ = false;
};

}  // namespace

bool opens_tagged_record(std::string_view line) {
  return syntax_opened_by(line) != nullptr;
}

std::string_view read_tagged_lines(Reading& reading) {
  std::optional<TaggedReader> reader;
  while (const auto line = reading.next_line()) {
    const TagSyntax* syntax = reader ? nullptr : syntax_opened_by(*line);
    if (syntax != nullptr) reader.emplace(reading, *syntax);
    if (reader) reader->add_line(*line);
  }
  if (reader) reader->finish();
  return "tagged text";
}

}  // namespace carl
