#include "core/read/papers/fields.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "core/io/text_file.h"
#include "core/io/times.h"
#include "encoder/tokeniser.h"
#include "sampler/schema.h"

namespace carl {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The length of the tag that the text starts with, or 0. Only known tags count, as "<x>" may be mathematics.
std::size_t tag_length(std::string_view text) {
  static constexpr auto kTags = std::to_array<std::string_view>(
      {"b", "bold", "br", "em", "i", "inf", "italic", "p", "scp", "strong", "sub", "sup", "tt", "u"});
  const std::size_t end = text.substr(0, 10).find('>');
  if (end == kNowhere) return 0;
  std::string name = fold(text.substr(1, end - 1));
  std::erase(name, '/');
  return std::ranges::count(kTags, name) > 0 ? end + 1 : 0;
}

/// Where the first "10.prefix/" is.
std::size_t doi_start(std::string_view text) {
  for (std::size_t at = text.find("10."); at != kNowhere;) {
    const std::size_t end = text.find_first_not_of("0123456789.", at);
    if (end != kNowhere && end > at + 3 && text[end] == '/') return at;
    at = text.find("10.", end);
  }
  return kNowhere;
}

}  // namespace

std::string excerpt(std::string_view text) {
  return fmt::format("{:.60}", one_line(text.substr(0, 256)));
}

std::string without_markup(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find('<'); at != kNowhere; at = text.find('<')) {
    const std::size_t length = tag_length(text.substr(at));
    const std::string tag = letters_of(text.substr(at, length));
    plain += text.substr(0, length == 0 ? at + 1 : at);
    if (same_name(tag, "p") || same_name(tag, "br")) plain += ' ';
    text.remove_prefix(at + std::max<std::size_t>(length, 1));
  }
  return one_line(plain += text);
}

std::string without_notice(std::string_view abstract) {
  constexpr std::size_t kLongestNotice = 300;
  const std::size_t tail = abstract.size() - std::min(abstract.size(), kLongestNotice);
  std::size_t start = kNowhere;
  for (const char* mark : {"©", "Copyright ©", "(C) 19", "(C) 20", "(c) 19", "(c) 20", "Copyright (C)"})
    start = std::min(start, abstract.find(mark, tail));
  return without_markup(start == 0 ? abstract : abstract.substr(0, start));
}

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::string letters_of(std::string_view text, std::string_view between) {
  std::string letters;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0, last_end = 0; at < text.size();) {
    const std::size_t begin = at;
    UChar32 point = 0;
    U8_NEXT_OR_FFFD(bytes, at, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions)
    if ((U_GET_GC_MASK(point) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) == 0) continue;
    if (begin != last_end && !letters.empty()) letters += between;
    letters += text.substr(begin, at - begin);
    last_end = at;
  }
  return letters;
}

std::optional<Named> named(std::string id, std::string name) {
  if (id.empty()) id = name;
  if (id.empty()) return {};
  return Named{std::move(id), std::move(name)};
}

std::optional<int> year_of(std::string_view text) {
  if (text.empty() || text == "0" || text == "-1") return {};
  if (const auto year = find_year(text)) return year;
  // Spreadsheets group the digits of any number: 2,001.
  const std::string digits = letters_of(text);
  if (digits.size() == 4 && is_number(digits) && text[0] == digits[0] && text.ends_with(digits.substr(1)))
    return std::stoi(digits);
  throw InputError(
      fmt::format("\"year\" must be a year of four digits, or a date with one, not '{}'", excerpt(text)));
}

std::string doi_of(std::string_view text) {
  const std::size_t start = doi_start(text);
  if (start == kNowhere) return {};
  std::string doi = fold(one_line(text.substr(start)));
  std::erase(doi, ' ');
  doi.erase(doi.find_last_not_of(".,;]") + 1);
  if (doi.ends_with(')') && doi.find('(') == kNowhere) doi.pop_back();
  return doi.ends_with('/') && std::ranges::count(doi, '/') == 1 ? "" : doi;
}

std::vector<std::string> dois_in(std::string_view text) {
  std::vector<std::string> dois;
  for (std::size_t at = doi_start(text); at != kNowhere; at = doi_start(text)) {
    const std::size_t end = std::min(text.find(' ', at), text.size());
    if (std::string doi = doi_of(text.substr(at, end - at)); !doi.empty()) dois.push_back(std::move(doi));
    text.remove_prefix(end);
  }
  return dois;
}

std::string place_key(std::string_view first_author, std::string_view year, std::string_view volume,
                      std::string_view page) {
  if (first_author.empty() || year.empty() || volume.empty() || page.empty()) return {};
  // Records and references spell the rest of a name in different ways.
  return fold(fmt::format("{:.3}\t{}\t{}\t{}", letters_of(first_author), year, volume, page));
}

void ensure_id(Paper& paper) {
  if (paper.id.empty()) paper.id = paper.doi;
  if (!paper.id.empty()) return;
  paper.id = letters_of(fold(paper.title), "-");
  if (paper.id.empty()) throw InputError("the paper has no id, and no DOI or title to make one from");
  if (paper.year) paper.id += fmt::format("-{}", *paper.year);
}

}  // namespace carl
