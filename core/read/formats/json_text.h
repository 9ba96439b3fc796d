// JSON as text, before a parser sees it: cut into records, and mended where its writers depart from the
// standard.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/read/formats/reading.h"

namespace carl {

inline constexpr int kMaxJsonDepth = 1024;

/// Streams the objects of a file, whether they stand one a line, over many lines or in an array. A broken one
/// ends with its line where it can, so that the next is still found.
class JsonRecords {
 public:
  explicit JsonRecords(const Reading& reading) : reading_(reading), file_(reading.file()) {}

  /// The text of the next record, which may not be valid, and lasts until the next call. Throws InputError if
  /// the file is cut short or a record is past a limit.
  std::optional<std::string_view> next();
  /// The line on which the record starts.
  [[nodiscard]] Index line() const { return 1 + file_.line(); }

 private:
  static constexpr int kEnd = -1;

  /// The byte at this offset from the start of the record.
  int at(std::size_t offset) {
    return offset < view_.size() ? static_cast<unsigned char>(view_[offset]) : load(offset);
  }
  int load(std::size_t offset);
  void take(std::size_t bytes);
  std::size_t skip_any(std::size_t offset, std::string_view bytes);
  /// The offset of the end of the line, or of one of `stops` before that.
  std::size_t line_end(std::size_t offset, std::string_view stops = "");
  std::size_t string_end(std::size_t offset, bool spans_lines);
  /// Whether a record that is still open at its first line break was cut short there, as another starts next.
  /// `last` is the last byte before the break that is no blank.
  bool is_cut_at(std::size_t offset, int last, bool is_in_list);
  /// Anything else on its line shows that a record only seemed to end here.
  std::size_t with_rest_of_line(std::size_t offset);
  std::size_t object_end();

  const Reading& reading_;
  TextFile& file_;
  std::string_view view_;
  std::size_t length_ = 0;
  bool in_array_ = false;
};

/// Whether the text starts with a comment or a Markdown fence. Those may stand between records, a line each.
bool is_json_comment(std::string_view text);

/// Standard JSON for what Mongo and Python write: NumberInt(1), ObjectId("a"), NaN, None, trailing commas,
/// strings in single quotes, and in strings control characters and halves of surrogate pairs.
std::string mend_json(std::string_view text);

/// The items of a JSON or Python list of names, or of objects with an id and a name. An id may be empty.
/// Throws InputError.
std::vector<Mention> read_json_list(std::string_view field, std::string_view text);

}  // namespace carl
