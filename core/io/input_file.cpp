#include "core/io/input_file.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

namespace carl {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 18;

/// Calls `visit` with the file's text in UTF-8, a piece at a time.
void decode(InputFile& file, const std::function<void(std::string_view)>& visit) {
  std::vector<char> bytes(kChunkBytes);
  std::size_t count = file.read(bytes);
  UErrorCode status = U_ZERO_ERROR;
  int mark_bytes = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(count), &mark_bytes, &status);
  const icu::LocalUConverterPointer from(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));

  std::vector<char> text(4 * kChunkBytes);  // a byte grows to three at most
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  for (const char* source = bytes.data() + mark_bytes;; source = bytes.data(), count = file.read(bytes)) {
    const bool last = count < bytes.size();
    char* target = text.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, text.data() + text.size(), &source,
                   bytes.data() + count, pivot.data(), &pivot_read, &pivot_write, pivot.data() + pivot.size(),
                   0, static_cast<UBool>(last), &status);
    if (U_FAILURE(status)) throw std::runtime_error(fmt::format("ICU failed: {}", u_errorName(status)));
    visit({text.data(), target});
    if (last) return;
  }
}

}  // namespace

InputError error_at(const std::filesystem::path& file, Index line, std::string_view message) {
  return InputError{fmt::format("{}:{}: {}", file.string(), line, message)};
}

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError(fmt::format("{}: {}", path_.string(), std::strerror(errno)));
  gzbuffer(file_.get(), kChunkBytes);
}

void InputFile::check() {
  int code = Z_OK;
  const char* message = gzerror(file_.get(), &code);  // starts with the path
  if (code == Z_ERRNO) throw InputError(message);
  if (code != Z_OK) throw InputError(fmt::format("{}; the gzip file is damaged or cut short", message));
}

std::size_t InputFile::read(std::span<char> bytes) {
  const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), file_.get());
  check();
  return count;
}

int InputFile::get() {
  char byte = 0;
  return read({&byte, 1}) == 1 ? static_cast<unsigned char>(byte) : -1;
}

void read_lines(const std::filesystem::path& path,
                const std::function<void(std::string_view, Index)>& visit) {
  InputFile file(path);
  std::string line;
  Index number = 1;
  bool after_cr = false;
  const auto end_line = [&] {
    try {
      visit(line, number);
    } catch (const InputError& error) {
      throw error_at(path, number, error.what());
    }
    line.clear();
    ++number;
  };
  decode(file, [&](std::string_view text) {
    while (!text.empty()) {
      if (std::exchange(after_cr, false) && text.front() == '\n') text.remove_prefix(1);
      const std::size_t length =
          std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
      line += text.substr(0, length);
      if (line.size() > kMaxLineBytes) {
        throw error_at(path, number,
                       fmt::format("the line is longer than the limit of {} MB", kMaxLineBytes >> 20));
      }
      if (length == text.size()) return;
      after_cr = text[length] == '\r';
      text.remove_prefix(length + 1);
      end_line();
    }
  });
  if (!line.empty()) end_line();
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

}  // namespace carl
