// Streams the text of a file that is plain, gzip or a workbook. The file is opened once, so it may be a pipe.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/text/strings.h"
#include "kernels/error.h"
#include "kernels/view.h"

namespace carl {

class Reporter;
struct Frame;

/// What stands for a file: its bytes, or a frame. Either is borrowed.
using HeldFile = std::variant<std::string_view, const Frame*>;

inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

/// "file:line: message"
InputError error_at(const std::filesystem::path& file, Index line, std::string_view message);

/// The value of data.encoding, for a file to which that key applies. An empty name is UTF-8.
struct Encoding {
  [[nodiscard]] bool is_known() const;

  std::string name;
};

/// A byte-order mark gives the file's encoding. Without one it is as given, or else UTF-8. The text comes as
/// UTF-8 without the mark, and a workbook comes as CSV. A view lasts until the next call. Every method throws
/// InputError for a file that is unreadable, damaged or cut short. To take bytes that are not valid in the
/// encoding is such an error too, while to peek at them shows U+FFFD.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path, const std::optional<Encoding>& encoding = {});
  /// Bytes in memory, which must outlive this, under a name for messages.
  TextFile(std::filesystem::path name, std::string_view bytes);
  /// A frame has no text. Its rows come through Table, or as the records of papers.
  TextFile(std::filesystem::path name, const Frame& frame);

  static TextFile of(std::filesystem::path name, HeldFile held);

  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Null unless it stands for one.
  [[nodiscard]] const Frame* frame() const { return frame_; }

  /// The first few hundred bytes, as they were before decoding.
  std::string_view first_bytes();
  /// From now on, invalid bytes may be taken, as U+FFFD.
  void allow_invalid_bytes() { strict_ = false; }
  /// Whether some that are not allowed lie in the text that has been decoded.
  [[nodiscard]] bool nears_invalid_bytes() const;

  /// The text that has not been taken: at least `bytes` of it, unless the file ends sooner.
  std::string_view peek(std::size_t bytes);
  /// Takes this much of what peek returned.
  void skip(std::size_t bytes);
  /// Takes a line, and gives it without its end (LF, CRLF or CR); nothing at the end of the file.
  std::optional<std::string_view> next_line();
  /// The line that starts `offset` bytes into what has not been taken. Moves `offset` to the one after it.
  std::optional<std::string_view> peek_line(std::size_t& offset);
  /// How many lines have been taken, which is the number of the one that next_line gave last.
  [[nodiscard]] Index line() const { return line_; }

  /// For report_losses to tell.
  void remark(std::string what) { remarks_.push_back(std::move(what)); }
  /// Also warns of invalid bytes that were allowed, and of a workbook's sheets that were not read.
  void report_losses(Reporter& reporter) const;

 private:
  class Decoder;

  void count_lines(std::string_view text);
  void take(std::size_t bytes);

  std::filesystem::path path_;
  std::unique_ptr<Decoder> decoder_;
  const Frame* frame_ = nullptr;
  std::vector<std::string> remarks_;
  std::string text_;
  std::size_t position_ = 0;
  std::size_t taken_ = 0;
  Index line_ = 0;
  bool after_return_ = false;
  bool strict_ = true;
};

/// Calls `visit` with each line and its number. An InputError from `visit` gains the file and the line.
void read_lines(const std::filesystem::path& path, const std::function<void(std::string_view, Index)>& visit);

void read_lines(TextFile& file, const std::function<void(std::string_view, Index)>& visit);

}  // namespace carl
