#include "core/io/text_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/io/input_file.h"
#include "core/io/workbook.h"
#include "core/run/reporter.h"
#include "core/text/strings.h"
#include "sampler/interruption.h"

namespace carl {

namespace {

constexpr const char* kDefaultEncoding = "UTF-8";

icu::LocalUConverterPointer converter_of(const std::string& name, UErrorCode& status) {
  return icu::LocalUConverterPointer(ucnv_open(name.empty() ? kDefaultEncoding : name.c_str(), &status));
}

}  // namespace

bool Encoding::is_known() const {
  UErrorCode status = U_ZERO_ERROR;
  return converter_of(name, status).isValid();
}

class TextFile::Decoder {
 public:
  static constexpr std::size_t kNowhere = std::string::npos;

  Decoder(const std::filesystem::path& path, const std::optional<Encoding>& encoding)
      : path_(path), file_(path), encoding_(encoding.value_or(Encoding()).name), has_key_(encoding) {}
  Decoder(std::string_view bytes, std::filesystem::path name) : path_(std::move(name)), memory_(bytes) {}

  /// Appends the next piece of text; false once there is none.
  bool append(std::string& text) {
    if (ended_) return false;
    allow_interruption();
    const std::string_view bytes = from_.isNull() ? start() : next_bytes();
    const char* source = bytes.empty() ? "" : bytes.data();
    const std::size_t kept = text.size();
    text.resize(kept + 8 * (bytes.size() + pivot_.size()));  // a byte grows to two code points at most
    char* target = text.data() + kept;
    UErrorCode status = U_ZERO_ERROR;
    const Index earlier = invalid_;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source,
                   source + bytes.size(), pivot_.data(), &pivot_read_, &pivot_write_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(ended_), &status);
    check(status);
    text.resize(target - text.data());
    for (auto at = invalid_ > earlier ? text.find(kMark, kept) : kNowhere; at != kNowhere;
         at = text.find(kMark, at)) {
      first_invalid_ = std::min(first_invalid_, written_ + at - kept);
      text.replace(at, kMark.size(), "\uFFFD");
    }
    written_ += text.size() - kept;
    return true;
  }

  [[nodiscard]] std::string_view first_bytes() const { return first_bytes_; }
  /// An offset in the whole text, or kNowhere.
  [[nodiscard]] std::size_t first_invalid() const { return first_invalid_; }

  [[nodiscard]] std::string fault() const {
    return fmt::format(
        "the line has bytes that are not valid {}; save the file as UTF-8{}",
        encoding_.empty() ? kDefaultEncoding : encoding_,
        has_key_ ? ", or name its encoding in data.encoding, as with --set data.encoding=windows-1252" : "");
  }

  void report_losses(Reporter& reporter) const {
    if (invalid_ > 0) {
      reporter.warn(
          fmt::format("{}: {} replaced with U+FFFD", path_.string(),
                      counted(invalid_, "invalid byte sequence was", "invalid byte sequences were")));
    }
    if (!workbook_.unread.empty()) {
      reporter.warn(
          fmt::format("{}: the sheet '{}' was read, and these have other columns and were not: {}. Save each "
                      "as a file of its own to read it",
                      path_.string(), workbook_.sheet, fmt::join(workbook_.unread, ", ")));
    }
  }

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 18;
  static constexpr std::size_t kFirstBytes = 512;
  /// A noncharacter, which shows where in the output the invalid bytes were.
  static constexpr std::string_view kMark = "\uFDD0";

  static void check(UErrorCode status) {
    if (U_FAILURE(status)) throw std::runtime_error(fmt::format("ICU failed: {}", u_errorName(status)));
  }

  static void mark_invalid(const void* decoder, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                           std::int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    ++static_cast<const Decoder*>(decoder)->invalid_;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, u"\uFDD0", 1, 0, status);
  }

  std::string_view next_bytes() {
    std::string_view bytes = memory_.substr(0, kChunkBytes);
    memory_.remove_prefix(bytes.size());
    if (file_) {
      chunk_.resize(kChunkBytes);
      bytes = {chunk_.data(), file_->read(chunk_)};
    }
    ended_ = bytes.size() < kChunkBytes;
    return bytes;
  }

  /// Opens the converters, and returns the first bytes of text.
  std::string_view start() {
    std::string_view bytes = next_bytes();
    if (may_be_workbook(bytes)) {
      std::string archive(bytes);
      while (!ended_ && archive.size() <= kMaxWorkbookBytes) archive += next_bytes();
      workbook_ = read_workbook(path_, archive);
      file_.reset();
      memory_ = workbook_.csv;
      encoding_.clear();
      bytes = next_bytes();
    }
    first_bytes_ = bytes.substr(0, kFirstBytes);
    UErrorCode status = U_ZERO_ERROR;
    int mark_bytes = 0;
    if (const char* marked = ucnv_detectUnicodeSignature(
            first_bytes_.data(), static_cast<int>(first_bytes_.size()), &mark_bytes, &status)) {
      encoding_ = marked;
    }
    from_ = converter_of(encoding_, status);
    to_ = converter_of("", status);
    ucnv_setToUCallBack(from_.getAlias(), mark_invalid, this, nullptr, nullptr, &status);
    check(status);
    return bytes.substr(mark_bytes);
  }

  mutable Index invalid_ = 0;  // ICU hands its callback a pointer to const
  std::filesystem::path path_;
  std::optional<InputFile> file_;
  std::string encoding_;
  bool has_key_ = false;
  Workbook workbook_;
  std::string_view memory_;
  std::vector<char> chunk_;
  std::string first_bytes_;
  bool ended_ = false;
  std::size_t written_ = 0;
  std::size_t first_invalid_ = kNowhere;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
};

InputError error_at(const std::filesystem::path& file, Index line, std::string_view message) {
  return InputError{fmt::format("{}:{}: {}", file.string(), line, message)};
}

TextFile::TextFile(std::filesystem::path path, const std::optional<Encoding>& encoding)
    : path_(std::move(path)), decoder_(std::make_unique<Decoder>(path_, encoding)) {}

TextFile::TextFile(std::filesystem::path name, std::string_view bytes)
    : path_(std::move(name)), decoder_(std::make_unique<Decoder>(bytes, path_)) {}

TextFile::TextFile(std::filesystem::path name, const Frame& frame) : TextFile(std::move(name), "") {
  frame_ = &frame;
}

TextFile TextFile::of(std::filesystem::path name, HeldFile held) {
  if (const auto* bytes = std::get_if<std::string_view>(&held)) return {std::move(name), *bytes};
  return {std::move(name), *std::get<const Frame*>(held)};
}

TextFile::~TextFile() = default;

std::string_view TextFile::first_bytes() {
  peek(1);
  return decoder_->first_bytes();
}

bool TextFile::nears_invalid_bytes() const {
  return strict_ && decoder_->first_invalid() != Decoder::kNowhere;
}

void TextFile::count_lines(std::string_view text) {
  if (text.empty()) return;
  line_ += std::ranges::count(text, '\n') - (after_return_ && text.starts_with('\n') ? 1 : 0);
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    line_ += text.substr(at).starts_with("\r\n") ? 0 : 1;
  after_return_ = text.ends_with('\r');
}

void TextFile::take(std::size_t bytes) {
  if (strict_ && decoder_->first_invalid() < taken_ + bytes) {
    count_lines(std::string_view(text_).substr(position_, decoder_->first_invalid() - taken_));
    throw error_at(path_, line_ + 1, decoder_->fault());
  }
  position_ += bytes;
  taken_ += bytes;
}

void TextFile::skip(std::size_t bytes) {
  take(bytes);
  count_lines(std::string_view(text_).substr(position_ - bytes, bytes));
}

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
  take(bytes);
  if (line) ++line_;
  return line;
}

void TextFile::report_losses(Reporter& reporter) const {
  for (const std::string& what : remarks_) reporter.note(fmt::format("{}: {}", path_.string(), what));
  decoder_->report_losses(reporter);
}

void read_lines(const std::filesystem::path& path,
                const std::function<void(std::string_view, Index)>& visit) {
  TextFile file(path);
  read_lines(file, visit);
}

void read_lines(TextFile& file, const std::function<void(std::string_view, Index)>& visit) {
  while (const auto line = file.next_line()) {
    try {
      visit(*line, file.line());
    } catch (const InputError& error) {
      throw error_at(file.path(), file.line(), error.what());
    }
  }
}

}  // namespace carl
