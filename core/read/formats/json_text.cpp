#include "core/read/formats/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

namespace carl {
namespace {

bool ends_line(int c) {
  return c == '\n' || c == '\r';
}

constexpr std::size_t kPlainRun = 16;

/// Whether so many bytes of a string have no quote, backslash or control character. It tests them all at
/// once.
bool is_plain_run(const char* bytes) {
  using Bytes [[gnu::vector_size(kPlainRun)]] = unsigned char;
  Bytes run;
  std::memcpy(&run, bytes, sizeof run);
  const auto special =
      std::bit_cast<std::array<std::uint64_t, 2>>((run == '"') | (run == '\\') | (run < ' '));
  return (special[0] | special[1]) == 0;
}

/// 1 for an escape of the first half of a surrogate pair, 2 for one of the second, and else 0.
int surrogate_half(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= 0xD800 && unit < 0xE000 ? 1 + static_cast<int>(unit >= 0xDC00) : 0;
}

/// Moves the string that the text starts with to `json`.
void mend_string(std::string_view& text, std::string& json) {
  const auto replace = [&](std::size_t bytes, std::string_view with) {
    json += with;
    text.remove_prefix(std::min(bytes, text.size()));
  };
  const char quote = text[0];
  replace(1, "\"");
  while (!text.empty() && text[0] != quote) {
    if (text[0] == '"') {
      replace(1, "\\\"");
    } else if (text[0] != '\\') {
      replace(1, static_cast<unsigned char>(text[0]) < ' ' ? " " : text.substr(0, 1));
    } else if (const int half = surrogate_half(text); half != 0) {
      const bool paired = half == 1 && surrogate_half(text.substr(6)) == 2;
      replace(paired ? 12 : 6, paired ? text.substr(0, 12) : "\uFFFD");
    } else if (text.starts_with("\\'")) {
      replace(2, "'");
    } else {
      replace(2, text.starts_with("\\x") ? "\\u00" : text.substr(0, 2));
    }
  }
  if (!text.empty()) replace(1, "\"");
}

/// Python's constants become JSON's, and a comma before a closing bracket goes.
void add_mended_word(std::string_view word, std::string& json) {
  if (word == "NaN" || word == "nan" || word == "None" || word == "Infinity") {
    if (json.ends_with('-')) json.pop_back();
    json += "null";
  } else if (word == "True" || word == "False") {
    json += in_small_letters(std::string(word));
  } else if (!json.ends_with(',')) {
    json += word;
  } else if (!trim(word).empty()) {
    if (word == "}" || word == "]") json.pop_back();
    json += word;
  }
}

int change_of_depth(int c) {
  if (c == '{' || c == '[') return 1;
  return c == '}' || c == ']' ? -1 : 0;
}

}  // namespace

int JsonRecords::load(std::size_t offset) {
  reading_.check_size(line(), offset);
  view_ = file_.peek(offset + 1).substr(0, kMaxLineBytes + 1);
  return offset < view_.size() ? static_cast<unsigned char>(view_[offset]) : kEnd;
}

void JsonRecords::take(std::size_t bytes) {
  view_.remove_prefix(bytes);
  file_.skip(bytes);
}

std::size_t JsonRecords::skip_any(std::size_t offset, std::string_view bytes) {
  while (at(offset) != kEnd && bytes.find(view_[offset]) != std::string_view::npos) ++offset;
  return offset;
}

std::size_t JsonRecords::line_end(std::size_t offset, std::string_view stops) {
  while (at(offset) != kEnd && !ends_line(at(offset)) && stops.find(view_[offset]) == std::string_view::npos)
    ++offset;
  return offset;
}

/// The offset of the closing quote, or of whatever ends the string without one.
std::size_t JsonRecords::string_end(std::size_t offset, bool spans_lines) {
  for (;; ++offset) {
    while (offset + kPlainRun <= view_.size() && is_plain_run(view_.data() + offset)) offset += kPlainRun;
    const int c = at(offset);
    if (c > '"' && c != '\\') continue;
    if (c == '"' || c == kEnd || (ends_line(c) && !spans_lines)) return offset;
    if (c == '\\' && !ends_line(at(offset + 1))) ++offset;
  }
}

bool JsonRecords::is_cut_at(std::size_t offset, int last, bool is_in_list) {
  const int next = at(skip_any(offset, " \t\r\n,"));
  if (next == kEnd) return true;
  const bool list_goes_on =
      last == '[' || (is_in_list && (last == ',' || at(skip_any(offset, " \t\r\n")) == ','));
  return !list_goes_on && (next == '{' || (in_array_ && next == ']'));
}

std::size_t JsonRecords::with_rest_of_line(std::size_t offset) {
  const int next = at(skip_any(offset, " \t,"));
  return next == '{' || next == kEnd || ends_line(next) ? offset : line_end(offset);
}

std::size_t JsonRecords::object_end() {
  bool spans_lines = false;
  bool in_list = false;  // whether a list is open just inside the record, as in the page of an API
  int last = 0;
  std::size_t offset = 0;
  for (int depth = 0; offset == 0 || depth > 0; ++offset) {
    int c = at(offset);
    if (c == '"') {
      offset = string_end(offset + 1, spans_lines);
      c = at(offset);
      if (ends_line(c)) return offset;
    }
    if (c == kEnd) {
      throw error_at(file_.path(), line(),
                     "not valid JSON: the file is cut short inside the record that starts here");
    }
    if (ends_line(c) && !spans_lines) {
      if (is_cut_at(offset, last, in_list && depth == 2)) return offset;
      spans_lines = true;
    }
    if (depth == 1) in_list = c == '[';
    depth += change_of_depth(c);
    if (depth > kMaxJsonDepth) {
      throw error_at(file_.path(), line(),
                     fmt::format("the record is nested deeper than the limit of {}", kMaxJsonDepth));
    }
    if (c > ' ') last = c;
  }
  return in_array_ ? offset : with_rest_of_line(offset);
}

std::optional<std::string_view> JsonRecords::next() {
  take(std::exchange(length_, 0));
  for (int c = at(0); c != kEnd; c = at(0)) {
    if (c == (in_array_ ? ']' : '[')) {
      in_array_ = !in_array_;
    } else if (c == 0xEF && at(1) == 0xBB && at(2) == 0xBF) {  // where files were joined
      take(2);
    } else if (c == '#' || c == '/' || c == '`') {
      length_ = line_end(0);
      if (!is_json_comment(view_)) return view_.substr(0, length_);
      take(std::exchange(length_, 0) - 1);
    } else if (c != ',' && !trim(view_.substr(0, 1)).empty()) {
      // A stray string is a key of a broken record, whose inner objects must not pass for papers.
      length_ = c == '{' ? object_end() : line_end(0, in_array_ && c != '"' ? ",]" : "");
      return view_.substr(0, length_);
    }
    take(1);
  }
  if (in_array_)
    throw error_at(file_.path(), line(), "the file is cut short: its JSON array has no closing ]");
  return {};
}

bool is_json_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with("//") || text.starts_with("```");
}

std::string mend_json(std::string_view text) {
  const auto is_letter = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
  std::string json;
  int calls = 0;
  while (!text.empty()) {
    if (text[0] == '"' || text[0] == '\'') {
      mend_string(text, json);
      continue;
    }
    const std::string_view word(text.begin(),
                                std::max(text.begin() + 1, std::ranges::find_if_not(text, is_letter)));
    text.remove_prefix(word.size());
    if (word.size() > 1 && text.starts_with('(')) {
      text.remove_prefix(1);
      ++calls;
    } else if (word == ")" && calls > 0) {
      --calls;
    } else {
      add_mended_word(word, json);
    }
  }
  return json;
}

}  // namespace carl
