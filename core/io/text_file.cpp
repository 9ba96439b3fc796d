#include "core/io/text_file.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/io/input_file.h"
#include "core/run/reporter.h"

namespace carl {

class TextFile::Decoder {
 public:
  explicit Decoder(const std::filesystem::path& path) : file_(path) {}
  explicit Decoder(std::string_view bytes) : memory_(bytes) {}

  /// Appends the next piece of text; false once there is none.
  bool append(std::string& text) {
    if (ended_) return false;
    std::string_view bytes = memory_.substr(0, kChunkBytes);
    memory_.remove_prefix(bytes.size());
    if (file_) {
      chunk_.resize(kChunkBytes);
      bytes = {chunk_.data(), file_->read(chunk_)};
    }
    ended_ = bytes.size() < kChunkBytes;

    UErrorCode status = U_ZERO_ERROR;
    int mark_bytes = 0;
    const char* source = bytes.empty() ? "" : bytes.data();
    const char* const end = source + bytes.size();
    if (from_.isNull()) {
      const char* marked =
          ucnv_detectUnicodeSignature(source, static_cast<int>(bytes.size()), &mark_bytes, &status);
      from_.adoptInstead(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
      ucnv_setToUCallBack(from_.getAlias(), count_and_replace, this, nullptr, nullptr, &status);
      to_.adoptInstead(ucnv_open("UTF-8", &status));
    }
    source += mark_bytes;
    const std::size_t kept = text.size();
    text.resize(kept + 4 * (bytes.size() + pivot_.size()));  // a byte grows to one code point at most
    char* target = text.data() + kept;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source, end,
                   pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), 0,
                   static_cast<UBool>(ended_), &status);
    if (U_FAILURE(status)) throw std::runtime_error(fmt::format("ICU failed: {}", u_errorName(status)));
    text.resize(target - text.data());
    return true;
  }

  [[nodiscard]] Index replaced() const { return replaced_; }

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 18;

  static void count_and_replace(const void* decoder, UConverterToUnicodeArgs* arguments, const char* bytes,
                                std::int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason <= UCNV_IRREGULAR) ++static_cast<const Decoder*>(decoder)->replaced_;
    UCNV_TO_U_CALLBACK_SUBSTITUTE(nullptr, arguments, bytes, length, reason, status);
  }

  mutable Index replaced_ = 0;  // ICU hands its callback a pointer to const
  std::optional<InputFile> file_;
  std::string_view memory_;
  std::vector<char> chunk_;
  bool ended_ = false;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
};

InputError error_at(const std::filesystem::path& file, Index line, std::string_view message) {
  return InputError{fmt::format("{}:{}: {}", file.string(), line, message)};
}

TextFile::TextFile(std::filesystem::path path)
    : path_(std::move(path)), decoder_(std::make_unique<Decoder>(path_)) {}

TextFile::TextFile(std::filesystem::path name, std::string_view bytes)
    : path_(std::move(name)), decoder_(std::make_unique<Decoder>(bytes)) {}

TextFile::~TextFile() = default;

std::string_view TextFile::peek(std::size_t bytes) {
  if (text_.size() - position_ < bytes) {
    text_.erase(0, std::exchange(position_, 0));
    while (text_.size() < bytes && decoder_->append(text_)) {
    }
  }
  return std::string_view(text_).substr(position_);
}

std::optional<std::string_view> TextFile::peek_line(std::size_t& offset) {
  std::size_t length = 0;
  std::string_view text;
  // Until a line's end and the byte after it are in view, as that may be the LF of a CRLF.
  for (std::size_t wanted = 1;; wanted = text.size() + 1) {
    text = peek(offset + wanted).substr(offset);
    length = std::find_if(text.begin() + length, text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
             text.begin();
    if (length > kMaxLineBytes) {
      throw error_at(path_, line_ + 1,
                     fmt::format("the line is longer than the limit of {} MB", kMaxLineBytes >> 20));
    }
    if (length + 1 < text.size() || text.size() < wanted) break;
  }
  if (text.empty()) return {};
  offset += std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
  return text.substr(0, length);
}

std::optional<std::string_view> TextFile::next_line() {
  std::size_t bytes = 0;
  const auto line = peek_line(bytes);
  skip(bytes);
  if (line) ++line_;
  return line;
}

void TextFile::report_invalid_bytes(Reporter& reporter) const {
  if (decoder_->replaced() == 0) return;
  reporter.warn(fmt::format("{}: {} invalid byte sequences were replaced with U+FFFD; text should be UTF-8",
                            path_.string(), decoder_->replaced()));
}

void read_lines(const std::filesystem::path& path,
                const std::function<void(std::string_view, Index)>& visit) {
  TextFile file(path);
  while (const auto line = file.next_line()) {
    try {
      visit(*line, file.line());
    } catch (const InputError& error) {
      throw error_at(path, file.line(), error.what());
    }
  }
}

}  // namespace carl
