#include "core/read/formats/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/io/plain_words.h"
#include "core/io/text_file.h"
#include "core/io/times.h"
#include "core/text/characters.h"
#include "encoder/tokeniser.h"
#include "sampler/schema.h"

namespace carl {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kNumerals = "0123456789";

bool is_letter_or_digit(UChar32 character) {
  if (character >= 0x80) return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9');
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

std::string letters_of(std::string_view text, std::string_view between) {
  std::string letters;
  letters.reserve(text.size());
  bool gap = false;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    const bool kept = is_letter_or_digit(character);
    if (std::exchange(gap, !kept) && kept && !letters.empty()) letters += between;
    if (!kept) return;
    for (const char byte : bytes) letters += byte;
  });
  return letters;
}

std::optional<Mention> named(std::string id, std::string name, std::string_view source) {
  if (id.empty()) return name.empty() ? std::nullopt : std::optional(Mention{name, name});
  source = source_of(id, source);
  return Mention{std::move(id), std::move(name), std::string(source)};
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

std::optional<int> first_year(std::string_view text) {
  constexpr std::size_t kShortestUnixTime = 9;
  if (text.size() >= kShortestUnixTime && is_number(text)) {
    const std::optional<double> time = parse_time(text);
    return time ? std::optional(static_cast<int>(*time)) : std::nullopt;
  }
  for (auto at = text.find_first_of(kNumerals); at != kNowhere;) {
    const std::size_t end = std::min(text.find_first_not_of(kNumerals, at), text.size());
    if (const auto year = find_year(text.substr(at, end - at)); year > 0) return year;
    at = text.find_first_of(kNumerals, end);
  }
  return {};
}

bool is_void_id(std::string_view id) {
  // An unknown author, and a deleted author, source and work.
  static constexpr auto kOpenAlex =
      std::to_array<std::string_view>({"A9999999999", "A5317838346", "S4317411217", "W4285719527"});
  const std::size_t exponent = id.find_first_not_of("0123456789.,");
  if (exponent > 0 && exponent != kNowhere && same_name(id.substr(exponent, 2), "E+"))
    return is_number(id.substr(exponent + 2));
  return std::ranges::count(kOpenAlex, id.substr(id.rfind('/') + 1)) > 0;
}

std::string_view cited_venue(std::string_view citation) {
  std::size_t cut = citation.find("Date of Publication");
  int numbers = cut == kNowhere ? 0 : 2;
  for (auto at = citation.find_first_of(kNumerals); at != kNowhere;) {
    const std::size_t end = std::min(citation.find_first_not_of(kNumerals, at), citation.size());
    const bool in_word =
        at == 0 || (end < citation.size() && std::isalpha(static_cast<unsigned char>(citation[end])) != 0);
    if (!in_word) {  // as against 5th, 3D or 3 Biotech
      cut = std::min(cut, at);
      ++numbers;
    }
    at = citation.find_first_of(kNumerals, end);
  }
  if (numbers < 2) return citation;
  std::string_view name = citation.substr(0, cut);
  for (const std::string_view end : {"", " volume", " vol", " v"}) {
    if (name.size() > end.size() && same_name(name.substr(name.size() - end.size()), end))
      name.remove_suffix(end.size());
    name = name.substr(0, name.find_last_not_of(" (.,;:") + 1);
  }
  return name.empty() || name.ends_with(" the") || name.ends_with(" of") ? citation : name;
}

std::optional<int> citation_year(std::string_view citation) {
  std::optional<int> last;
  for (auto at = citation.find_first_of(kNumerals); at != kNowhere;) {
    const std::size_t end = std::min(citation.find_first_not_of(kNumerals, at), citation.size());
    const std::string_view number = citation.substr(at, end - at);
    const std::string_view before = citation.substr(at - std::min<std::size_t>(at, 1), 1);
    const std::string_view after = citation.substr(end, 1);
    const bool is_year = number.size() == 4 && (number.starts_with("19") || number.starts_with("20"));
    if (is_year && before != "-" && after != "-") last = std::stoi(std::string(number));  // and no page
    if (is_year && before == "(" && after == ")") break;
    at = citation.find_first_of(kNumerals, end);
  }
  return last;
}

std::string_view without_fraction(std::string_view text) {
  const std::string_view whole = text.substr(0, text.rfind('.'));
  return text.ends_with(".0") && is_number(whole) ? whole : text;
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

std::string take_orcid(std::string_view& text) {
  constexpr std::size_t kLength = 19;
  for (auto at = text.find("000"); at != kNowhere; at = text.find("000", at + 1)) {
    std::string orcid;
    std::size_t end = at;
    for (; end < text.size() && orcid.size() < kLength; ++end) {
      if (orcid.size() % 5 == 4) {
        orcid += '-';
        if (text[end] == '-' || text[end] == ' ') continue;
      }
      const bool check_digit = orcid.size() + 1 == kLength && (text[end] == 'X' || text[end] == 'x');
      if (!check_digit && !is_number(text.substr(end, 1))) break;
      orcid += check_digit ? 'X' : text[end];
    }
    if (orcid.size() < kLength) continue;
    text.remove_prefix(end);
    return orcid;
  }
  text = {};
  return {};
}

std::string place_key(std::string_view first_author, std::string_view year, std::string_view volume,
                      std::string_view page) {
  if (first_author.empty() || year.empty() || volume.empty() || page.empty()) return {};
  // Records and references spell the rest of a name in different ways.
  return fold(fmt::format("{:.3}\t{}\t{}\t{}", letters_of(plain_words(fmt::format("{:.8}", first_author))),
                          year, volume, page));
}

std::string_view without_translation(std::string_view title) {
  const std::size_t open = title.rfind('[');
  // "[Part 2]" is too short to be one.
  return title.ends_with(']') && open > 0 && open != kNowhere && 2 * (title.size() - open) > open + 16
             ? title.substr(0, open)
             : title;
}

std::string id_from_title(std::string_view title, std::optional<int> year) {
  const std::string words = letters_of(fold(title), "-");
  return year && !words.empty() ? fmt::format("{}-{}", words, *year) : words;
}

void ensure_id(Paper& paper) {
  if (!paper.id.empty()) return;
  paper.source.clear();
  paper.id = paper.doi.empty() ? id_from_title(paper.title, paper.year) : paper.doi;
  if (paper.id.empty()) throw InputError("the paper has no id, and no DOI or title to make one from");
}

}  // namespace carl
