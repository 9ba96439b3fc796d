// The values of Excel's binary .xls, from 1997 on. [MS-XLS] describes it. FreeXL 1, the only such library in
// Debian 12, refuses a workbook with an empty string, as every export of Web of Science has.
#include <unicode/unistr.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <utility>

#include "core/io/byte_reader.h"
#include "core/io/compound_file.h"
#include "core/text/strings.h"

namespace carl {
namespace {

enum class RecordKind : std::uint16_t {
  formula = 0x06,
  end = 0x0A,
  dates_from_1904 = 0x22,
  password = 0x2F,
  continuation = 0x3C,
  sheet = 0x85,
  short_numbers = 0xBD,
  style = 0xE0,
  shared_strings = 0xFC,
  shared_string = 0xFD,
  number = 0x203,
  label = 0x204,
  flag_or_error = 0x205,
  formula_text = 0x207,
  short_number = 0x27E,
  number_format = 0x41E,
  beginning = 0x809,
};

/// A record, with those that continue it.
class BinaryRecord {
 public:
  explicit BinaryRecord(ByteReader& stream)
      : kind(stream.next<RecordKind>()), part_(stream.take(stream.next<std::uint16_t>())), later_(stream) {
    while (stream.left() > 0 && ByteReader(stream).next<RecordKind>() == RecordKind::continuation) {
      stream.next<RecordKind>();
      stream.take(stream.next<std::uint16_t>());
      ++later_parts_;
    }
  }

  template <class Number>
  Number next() {
    if (part_.left() == 0) continue_part();
    return part_.next<Number>();
  }

  /// After its length, which is in characters. Each part that it runs into says anew how wide those are.
  std::string text(std::size_t length) {
    constexpr std::uint8_t kWide = 1, kPhonetic = 4, kStyled = 8;
    constexpr std::size_t kRunBytes = 4;
    auto flags = next<std::uint8_t>();
    std::size_t extra_bytes = (flags & kStyled) != 0 ? kRunBytes * next<std::uint16_t>() : 0;
    if ((flags & kPhonetic) != 0) extra_bytes += next<std::uint32_t>();
    icu::UnicodeString characters;
    for (std::size_t i = 0; i < length; ++i) {
      if (part_.left() == 0) flags = next<std::uint8_t>();
      characters += (flags & kWide) != 0 ? next<char16_t>() : char16_t{next<std::uint8_t>()};
    }
    for (; extra_bytes > 0; --extra_bytes) next<std::uint8_t>();
    std::string bytes;
    return characters.toUTF8String(bytes);
  }

  [[nodiscard]] std::size_t left() const { return part_.left(); }
  [[nodiscard]] bool is_at_end() const { return part_.left() == 0 && later_parts_ == 0; }

  RecordKind kind;

 private:
  void continue_part() {
    if (later_parts_-- == 0) throw damaged_workbook("a record ends too soon");
    later_.next<RecordKind>();
    part_ = ByteReader(later_.take(later_.next<std::uint16_t>()));
  }

  ByteReader part_;
  ByteReader later_;
  std::size_t later_parts_ = 0;
};

/// Thirty bits of a whole number or of a double, and perhaps a factor of 100.
double short_number(std::uint32_t bits) {
  const double number = (bits & 2) != 0 ? static_cast<std::int32_t>(bits) >> 2
                                        : std::bit_cast<double>(std::uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? number / 100 : number;
}

std::string flag_text(std::uint8_t value, bool is_error) {
  if (is_error) return "#N/A";
  return value != 0 ? "TRUE" : "FALSE";
}

class BinaryWorkbook {
 public:
  explicit BinaryWorkbook(std::string_view stream) : stream_(stream) {}

  std::vector<Sheet> read() && {
    constexpr std::uint16_t kVersion = 0x600;
    if (BinaryRecord first(stream_);
        first.kind != RecordKind::beginning || first.next<std::uint16_t>() != kVersion)
      throw InputError("the workbook is older than Excel 97; save it as .xlsx or CSV");
    for (BinaryRecord record(stream_); record.kind != RecordKind::end; record = BinaryRecord(stream_))
      take_global(record);
    for (Sheet& sheet : sheets_) read_sheet(sheet);
    return std::move(sheets_);
  }

 private:
  void take_global(BinaryRecord& record) {
    switch (record.kind) {
      case RecordKind::password:
        throw InputError("the workbook has a password; save it without one");
      case RecordKind::dates_from_1904:
        styles_.counts_from_1904 = record.next<std::uint16_t>() != 0;
        break;
      case RecordKind::number_format: {
        const auto number = record.next<std::uint16_t>();
        styles_.define_format(number, record.text(record.next<std::uint16_t>()));
        break;
      }
      case RecordKind::style:
        record.next<std::uint16_t>();  // its font
        styles_.add_style(record.next<std::uint16_t>());
        break;
      case RecordKind::sheet: {
        record.next<std::uint32_t>();  // where it starts
        const bool is_hidden = (record.next<std::uint16_t>() & 3) != 0;
        sheets_.push_back({one_line(record.text(record.next<std::uint8_t>())), is_hidden});
        break;
      }
      case RecordKind::shared_strings:
        record.next<std::uint64_t>();  // their counts
        while (!record.is_at_end()) strings_.push_back(record.text(record.next<std::uint16_t>()));
        break;
      default:
        break;
    }
  }

  /// The sheets follow one another in their order. A chart within one has a beginning and an end of its own.
  void read_sheet(Sheet& sheet) {
    int depth = 0;
    do {
      BinaryRecord record(stream_);
      if (record.kind == RecordKind::beginning) ++depth;
      if (record.kind == RecordKind::end) --depth;
      if (depth == 1) take_cells(record);
    } while (depth > 0);
    for (auto& [place, text] : std::exchange(cells_, {})) {
      const auto [row, column] = place;
      if (std::ssize(sheet.rows) <= row) check_unpacked_size(bytes_ += sheet.start_row(row + 1));
      check_unpacked_size(bytes_ += sheet.add(column + 1, std::move(text)));
    }
  }

  void put(std::string text) {
    check_unpacked_size(bytes_ += text.size());
    cells_[place_] = std::move(text);
  }

  void take_cells(BinaryRecord& record) {
    using enum RecordKind;
    if (record.kind == formula_text) return put(record.text(record.next<std::uint16_t>()));
    const auto kinds = {formula, short_numbers, shared_string,           number,
                        label,   flag_or_error, RecordKind::short_number};
    if (std::ranges::count(kinds, record.kind) == 0) return;
    place_.first = record.next<std::uint16_t>();
    place_.second = record.next<std::uint16_t>();
    put(value_of(record));
    // The last two bytes of a row of numbers repeat its last column.
    while (record.kind == short_numbers && record.left() > sizeof(std::uint16_t)) {
      ++place_.second;
      put(value_of(record));
    }
  }

  std::string value_of(BinaryRecord& record) const {
    const auto style = record.next<std::uint16_t>();
    switch (record.kind) {
      case RecordKind::label:
        return record.text(record.next<std::uint16_t>());
      case RecordKind::number:
        return styles_.text_of(record.next<double>(), style);
      case RecordKind::formula:
        return result_of(record.next<std::uint64_t>(), style);
      case RecordKind::flag_or_error: {
        const auto value = record.next<std::uint8_t>();
        return flag_text(value, record.next<std::uint8_t>() != 0);
      }
      case RecordKind::shared_string: {
        const auto number = record.next<std::uint32_t>();
        if (number >= strings_.size()) throw damaged_workbook("a cell's text is missing");
        return strings_[number];
      }
      default:
        return styles_.text_of(short_number(record.next<std::uint32_t>()), style);
    }
  }

  /// The value that was saved with a formula. A text follows in a record of its own.
  [[nodiscard]] std::string result_of(std::uint64_t bits, std::size_t style) const {
    constexpr std::uint8_t kFlag = 1, kError = 2;
    if (bits >> 48 != 0xFFFF) return styles_.text_of(std::bit_cast<double>(bits), style);
    const auto kind = static_cast<std::uint8_t>(bits);
    return kind == kFlag || kind == kError ? flag_text(static_cast<std::uint8_t>(bits >> 16), kind == kError)
                                           : "";
  }

  ByteReader stream_;
  NumberStyles styles_;
  std::vector<std::string> strings_;
  std::vector<Sheet> sheets_;
  std::size_t bytes_ = 0;
  // Of the sheet that is being read, by row and column.
  std::map<std::pair<Index, Index>, std::string> cells_;
  std::pair<Index, Index> place_;
};

}  // namespace

std::vector<Sheet> binary_sheets(std::string_view bytes) {
  check_unpacked_size(bytes.size());
  const std::optional<std::string> stream = compound_stream(bytes, u"Workbook");
  if (!stream) {
    throw InputError(
        "this is a workbook with a password, one from before Excel 97, or another Office document; save it "
        "as .xlsx or CSV");
  }
  return BinaryWorkbook(*stream).read();
}

}  // namespace carl
