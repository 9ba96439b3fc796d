// Streams the bytes of a file that is plain or gzip.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "kernels/error.h"

struct gzFile_s;

namespace carl {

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

}  // namespace carl
