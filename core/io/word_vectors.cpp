#include "core/io/word_vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "core/io/input_file.h"
#include "core/io/text_file.h"

namespace carl {
namespace {

using Visit = std::function<void(std::string_view, std::span<const float>)>;

constexpr Index kMaxDim = 4096;
constexpr std::size_t kMaxWordBytes = 4096;

struct Header {
  Index words = 0;
  Index dim = 0;
};

template <class T>
bool parse(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

/// Splits the last field off a trimmed line.
std::string_view pop_field(std::string_view& line) {
  const std::size_t start = line.find_last_of(" \t") + 1;  // 0 if there is no space
  const std::string_view field = line.substr(start);
  line = trim(line.substr(0, start));
  return field;
}

std::optional<Header> parse_header(std::string_view line) {
  Header header;
  line = trim(line);
  if (!parse(pop_field(line), header.dim) || !parse(line, header.words)) return {};
  return header;
}

void check_dim(Index dim) {
  if (dim < 1 || dim > kMaxDim)
    throw InputError(fmt::format("a word must be followed by 1 to {} numbers, not {}", kMaxDim, dim));
}

/// Text has no control bytes but tabs and line ends; a few float32 values are all but sure to.
bool is_binary(const std::filesystem::path& path) {
  std::string start(1 << 16, '\0');
  start.resize(InputFile(path).read(start));
  return parse_header(start.substr(0, start.find('\n'))) && std::ranges::any_of(start, [](unsigned char c) {
           return c < ' ' && c != '\t' && c != '\n' && c != '\r';
         });
}

void read_binary(const std::filesystem::path& path, const Visit& visit) {
  InputFile file(path);
  const auto read_until = [&](char end) {
    std::string text;
    for (int c = file.get(); c >= 0 && c != end && text.size() < kMaxWordBytes; c = file.get())
      text += static_cast<char>(c);
    return text;
  };
  const Header header = parse_header(read_until('\n')).value_or(Header{});
  Index entry = 0;
  try {
    check_dim(header.dim);
    std::vector<float> values(header.dim);
    const std::span bytes(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
    while (++entry <= header.words) {
      const std::string word = read_until(' ');
      if (file.read(bytes) < bytes.size())
        throw InputError(fmt::format("the file ends, but its header promises {} words", header.words));
      if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw InputError("a value is not finite");
      visit(trim(word), values);  // some writers end each entry with a line feed
    }
    if (!trim(read_until(' ')).empty())
      throw InputError(fmt::format("the header promises only {} words", header.words));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: entry {}: {}", path.string(), entry, error.what()));
  }
}

/// Fills `values` from the end of the line, and leaves its word.
void take_numbers(std::string_view& line, bool unnamed, std::vector<float>& values) {
  // From the right, as a word may hold spaces.
  const auto malformed = [&](std::string_view what) {
    return InputError(fmt::format("expected a word and {} numbers, but found {}", values.size(), what));
  };
  for (Index i = std::ssize(values) - 1; i >= 0; --i) {
    const std::string_view field = pop_field(line);
    double number_read = 0;  // wider, so that values too small for a float become zero
    if (!parse(field, number_read) || !(std::abs(number_read) <= std::numeric_limits<float>::max())) {
      throw malformed(fmt::format("'{:.40}' in a number's place", field));
    }
    values[i] = static_cast<float>(number_read);
  }
  std::string_view rest = line;
  if (double extra = 0; parse(pop_field(rest), extra) && !rest.empty()) throw malformed("more numbers");
  if (line.empty() && !unnamed) throw malformed("no word");
}

void read_text(const std::filesystem::path& path, const Visit& visit) {
  std::optional<Header> header;
  std::vector<float> values;
  Index words = 0;
  Index last_line = 1;
  const auto read_line = [&](std::string_view line, Index number) {
    const bool unnamed = line.starts_with(' ');  // some files have an entry for the space
    line = trim(line);
    last_line = number;
    if (line.empty()) return;
    if (values.empty()) {
      header = parse_header(line);
      Index dim = header ? header->dim : -1;
      for (std::string_view rest = line; !header && !rest.empty(); pop_field(rest)) ++dim;
      check_dim(dim);
      values.resize(dim);
      if (header) return;
    }
    take_numbers(line, unnamed, values);
    visit(line, values);
    ++words;
  };
  TextFile file(path);
  file.allow_invalid_bytes();  // word2vec's own program cuts long words inside a character
  read_lines(file, read_line);
  if (words == 0) throw error_at(path, last_line, "the file holds no word vectors");
  if (header && header->words != words) {
    throw error_at(path, last_line,
                   fmt::format("the file has {} words, but its header promises {}", words, header->words));
  }
}

}  // namespace

void read_word_vectors(const std::filesystem::path& path, const Visit& visit) {
  if (is_binary(path)) {
    read_binary(path, visit);
  } else {
    read_text(path, visit);
  }
}

}  // namespace carl
