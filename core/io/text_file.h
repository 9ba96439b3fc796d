// Streams the text of a file that is plain or gzip. The file is opened once, so it may be a pipe.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/strings.h"
#include "kernels/error.h"
#include "kernels/view.h"

namespace carl {

class Reporter;

inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

/// "file:line: message"
InputError error_at(const std::filesystem::path& file, Index line, std::string_view message);

/// The file is UTF-8 unless it has another byte-order mark. Its text comes as UTF-8 without the mark, and
/// bytes that are not text become U+FFFD. A view lasts until the next call. Every method throws InputError
/// for a file that is unreadable, damaged or cut short.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path);
  /// Bytes in memory, which must outlive this, under a name for messages.
  TextFile(std::filesystem::path name, std::string_view bytes);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// The text that has not been taken: at least `bytes` of it, unless the file ends sooner.
  std::string_view peek(std::size_t bytes);
  /// Takes this much of what peek returned. Lines in it are not counted.
  void skip(std::size_t bytes) { position_ += bytes; }
  /// Takes a line, and gives it without its end (LF, CRLF or CR); nothing at the end of the file.
  std::optional<std::string_view> next_line();
  /// The line that starts `offset` bytes into what has not been taken. Moves `offset` to the one after it.
  std::optional<std::string_view> peek_line(std::size_t& offset);
  /// The number of the line that next_line gave last.
  [[nodiscard]] Index line() const { return line_; }

  /// Warns of how many runs of bytes have become U+FFFD so far, if any have.
  void report_invalid_bytes(Reporter& reporter) const;

 private:
  class Decoder;

  std::filesystem::path path_;
  std::unique_ptr<Decoder> decoder_;
  std::string text_;
  std::size_t position_ = 0;
  Index line_ = 0;
};

/// Calls `visit` with each line and its number. An InputError from `visit` gains the file and the line.
void read_lines(const std::filesystem::path& path, const std::function<void(std::string_view, Index)>& visit);

}  // namespace carl
