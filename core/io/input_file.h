// Streams the bytes or the lines of a file that is plain or gzip.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "kernels/error.h"
#include "kernels/view.h"

struct gzFile_s;

namespace carl {

inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

/// "file:line: message"
InputError error_at(const std::filesystem::path& file, Index line, std::string_view message);

/// Every method throws InputError for a file that is unreadable, damaged or cut short.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  /// Fills `bytes`, or as much of it as the file has left, and returns the count.
  std::size_t read(std::span<char> bytes);
  /// The next byte, or -1 at the end.
  int get();

 private:
  void check();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// Calls `visit` with each line, in UTF-8 and without its end (LF, CRLF or CR), and its number. The file is
/// UTF-8 unless it has another byte-order mark; bytes that are not text become U+FFFD. An InputError from
/// `visit` gains the file and the line.
void read_lines(const std::filesystem::path& path, const std::function<void(std::string_view, Index)>& visit);

/// Without white space at either end.
std::string_view trim(std::string_view text);

}  // namespace carl
