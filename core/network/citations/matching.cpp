#include "core/network/citations/matching.h"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <tsl/robin_set.h>
#include <array>

#include "core/io/plain_words.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/names/spelling.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Row kSeveral{-2};

/// The entry leads to this row, or to kSeveral if another row has claimed it too.
void claim(Row& entry, Row row) {
  entry = entry == kNoRow || entry == row ? row : kSeveral;
}

bool ends_phrase(char c) {
  return c == ',' || c == '.' || c == ';' || c == '(' || c == ')' || c == '[' || c == ']' || c == '"' ||
         c == '?' || c == '!';
}

/// A reference's letters and digits, cut wherever a title could start or end.
struct Phrases {
  explicit Phrases(std::string_view reference) {
    const std::string text = fold(reference);
    std::vector<std::string> other_years;
    for (std::size_t begin = 0; begin < text.size();) {
      const auto end = static_cast<std::size_t>(
          std::find_if(text.begin() + static_cast<Index>(begin), text.end(), ends_phrase) - text.begin());
      const std::string phrase = letters_of(std::string_view(text).substr(begin, end - begin));
      if (phrase.size() == 4 && is_number(phrase) && (phrase[0] == '1' || phrase[0] == '2')) {
        const bool is_bracketed = begin > 0 && text[begin - 1] == '(';
        auto& list = is_bracketed ? years : other_years;
        list.push_back(phrase);
      }
      letters += phrase;
      if (!phrase.empty()) cuts.push_back(letters.size());
      begin = end + 1;
    }
    if (years.empty()) years = std::move(other_years);
    years.resize(std::min<std::size_t>(years.size(), 3));
  }

  [[nodiscard]] std::string_view between(std::size_t first, std::size_t last) const {
    return std::string_view(letters).substr(cuts[first], cuts[last] - cuts[first]);
  }

  /// A volume or pages follow the name of a journal or of proceedings, which a paper may have as its title.
  [[nodiscard]] bool volume_follows(std::size_t cut) const {
    if (cut + 1 == cuts.size()) return false;
    const std::string_view next = between(cut, cut + 1);
    return next == "pp" || next == "vol" ||
           (is_number(next.substr(next.starts_with('v') ? 1 : 0)) && std::ranges::count(years, next) == 0);
  }

  std::string letters;
  std::vector<std::size_t> cuts{0};
  std::vector<std::string> years;  ///< those in brackets, if there are any
};

class Titles {
 public:
  void add(std::string_view title, const std::string& year, Row row) {
    std::string key = letters_of(fold(without_translation(title)), " ");
    const bool one_word = std::erase(key, ' ') == 0;
    if (key.size() < (one_word ? 2 * kStart : kStart) || key.size() > kLongest) return;  // "Introduction"
    starts_.insert(key.substr(0, kStart) + year);
    claim(rows_.try_emplace(key + year, kNoRow).first.value(), row);
  }

  /// The first title in the reference, and of those the longest.
  [[nodiscard]] Row find(const Phrases& phrases, std::span<const std::string> years) const {
    for (std::size_t first = 0; phrases.cuts[first] + kStart <= phrases.letters.size(); ++first) {
      for (const std::string& year : years) {
        if (!starts_.contains(phrases.letters.substr(phrases.cuts[first], kStart) + year)) continue;
        Row found = kNoRow;
        for (auto last = first + 1; last < phrases.cuts.size() && last <= first + kMostPhrases; ++last) {
          const Row row = value_or(rows_, std::string(phrases.between(first, last)) + year, kNoRow);
          if (row != kNoRow && !phrases.volume_follows(last)) found = row;
        }
        if (found != kNoRow) return found;
      }
    }
    return kNoRow;
  }

 private:
  static constexpr std::size_t kStart = 8;
  static constexpr std::size_t kLongest = 1024;
  static constexpr std::size_t kMostPhrases = 24;

  tsl::robin_set<std::string> starts_;
  TextMap<Row> rows_;
};

/// Calls `visit` with each text that could name a paper exactly, best first.
template <class Visit>
void for_each_key(std::string_view reference, const Visit& visit) {
  visit(reference, reference.starts_with("10.") ? Means::doi : Means::id);
  reference = reference.substr(0, kMaxReferenceBytes);
  for (const std::string& doi : dois_in(reference)) visit(doi, Means::doi);
  if (const std::string place = cited_place(reference); !place.empty()) visit(place, Means::place);
}

/// The volume is the first of the numbers that stand just before the pages.
std::string scopus_place(std::string_view reference) {
  const std::size_t pages = std::min(reference.rfind(", pp. "), reference.rfind(", p. "));
  if (pages == std::string_view::npos) return {};
  std::vector<std::string> parts = split(reference.substr(0, pages), ",");
  std::string volume;
  for (int numbers = 0; numbers < 2 && parts.size() > 1 && is_number(parts.back().substr(0, 1)); ++numbers) {
    volume = parts.back().substr(0, parts.back().find_first_of(" ("));
    parts.pop_back();
  }
  const std::optional<int> year = cited_year(reference);
  const std::string_view page = reference.substr(reference.find(". ", pages) + 2);
  return place_key(reference, year ? std::to_string(*year) : "", volume,
                   page.substr(0, page.find_first_of("-,. ")));
}

/// As APA and Harvard write "45(3), 425–430", and Vancouver "2000;45(3):425-30".
std::string journal_place(std::string_view reference) {
  constexpr std::string_view kNumerals = "0123456789";
  const std::string_view text =
      reference.substr(0, std::min({reference.find("http"), reference.find("doi:"), reference.find("DOI")}));
  for (std::size_t joint = text.find_last_of(",:"); joint != std::string_view::npos && joint > 0;
       joint = text.find_last_of(",:", joint - 1)) {
    std::string_view page = trim(text.substr(joint + 1));
    for (const std::string_view label : {"pp.", "p."}) {
      if (page.starts_with(label)) page = trim(page.substr(label.size()));
    }
    page = page.substr(0, page.find_first_not_of(kNumerals));
    std::string_view before = text.substr(0, joint);
    if (before.ends_with(')')) before = trim(before.substr(0, before.rfind('(')));
    const std::size_t start = before.find_last_not_of(kNumerals) + 1;
    const std::string_view volume = before.substr(start);
    if (page.empty() || volume.empty()) continue;
    const std::optional<int> year = cited_year(before.substr(0, start));
    return year ? place_key(reference, std::to_string(*year), volume, page) : "";
  }
  return {};
}

std::string web_of_science_place(std::string_view reference) {
  if (reference.find(", V") == std::string_view::npos) return {};
  const std::vector<std::string> parts = split(reference, ",");
  const auto year = std::ranges::find_if(parts, is_number);
  const auto volume = std::find_if(parts.rbegin(), parts.rend(), [](const std::string& part) {
    return part.starts_with('V') && is_number(part.substr(1));
  });
  if (year == parts.end() || volume == parts.rend() || volume == parts.rbegin()) return {};
  const std::string& page = *(volume - 1);
  return page.starts_with('P') || page.starts_with('p')
             ? place_key(parts[0], *year, volume->substr(1), page.substr(1))
             : "";
}

bool names_first_author(std::string_view reference, const NodeSet& papers, Row row) {
  const std::string_view byline =
      row < std::ssize(papers.bylines) ? std::string_view(papers.bylines[row]) : "";
  const Spelling first = Spelling::of_person(byline.substr(0, byline.find('\t')));
  return !first.surname().empty() &&
         (plain_words(reference.substr(0, 80)) + ' ').find(' ' + std::string(first.surname()) + ' ') !=
             std::string::npos;
}

bool is_one_word(std::string_view reference) {
  return reference.find(' ') == std::string_view::npos;
}

/// A paper that is online in one year is often printed in the next.
std::array<std::string, 2> years_beside(const std::string& year) {
  return {std::to_string(std::stoi(year) + 1), std::to_string(std::stoi(year) - 1)};
}

/// Finds papers by their ids, DOIs, places and titles. Threads may share one.
class PaperIndex {
 public:
  /// It serves only these references. Where they are few, as a query's are, it holds only what they name.
  PaperIndex(const NodeSet& papers, std::span<const std::string_view> references) : papers_(papers) {
    constexpr std::size_t kPapersPerReference = 16;
    const bool is_partial = references.size() * kPapersPerReference < papers.ids.size();
    const auto few = references.first(is_partial ? references.size() : 0);
    for (const std::string_view reference : few) {
      for_each_key(reference,
                   [&](std::string_view key, Means) { rows_.try_emplace(std::string(key), kNoRow); });
    }
    for (const auto column : {std::span(papers.ids), std::span(papers.dois), std::span(papers.places)}) {
      for (Row row{}; row < std::ssize(column); ++row) {
        const auto entry =
            is_partial ? rows_.find(column[row]) : rows_.try_emplace(column[row], kNoRow).first;
        if (entry != rows_.end()) claim(entry.value(), row);
      }
    }
    std::set<float> years;
    for (const std::string_view reference : few) {
      if (is_one_word(reference) || by_key(reference).row != kNoRow) continue;
      for (const std::string& year : Phrases(reference.substr(0, kMaxReferenceBytes)).years)
        years.insert({std::stof(year) - 1, std::stof(year), std::stof(year) + 1});
    }
    for (Row row{}; row < std::ssize(papers.times); ++row) {
      const float year = std::floor(papers.times[row]);
      if (!std::isnan(year) && (!is_partial || years.contains(year)))
        titles_.add(papers.names[row], fmt::format("{}", year), row);
    }
  }

  [[nodiscard]] Match find(std::string_view reference) const {
    const Match match = by_key(reference);
    if (match.row != kNoRow || is_one_word(reference)) return match;
    const Row row = by_title(reference.substr(0, kMaxReferenceBytes));
    return row < 0 ? Match{} : Match{row, Means::title};
  }

 private:
  [[nodiscard]] bool has_doi(Row row) const {
    return row < std::ssize(papers_.dois) && !papers_.dois[row].empty();
  }

  [[nodiscard]] Match by_key(std::string_view reference) const {
    Match match;
    bool gives_doi = false;
    for_each_key(reference, [&](std::string_view key, Means by) {
      gives_doi |= by == Means::doi;
      const Row row = match.row == kNoRow ? value_or(rows_, key, kNoRow) : kNoRow;
      if (row < 0 || (by == Means::place && gives_doi && has_doi(row))) return;
      match = {row, by};
    });
    return match;
  }

  [[nodiscard]] Row by_title(std::string_view reference) const {
    const Phrases phrases(reference);
    const Row row = titles_.find(phrases, phrases.years);
    if (row != kNoRow || phrases.years.empty()) return row;
    const Row near = titles_.find(phrases, years_beside(phrases.years.front()));
    if (near < 0 || (has_doi(near) && !dois_in(reference).empty())) return kNoRow;
    return names_first_author(reference, papers_, near) ? near : kNoRow;
  }

  const NodeSet& papers_;
  TextMap<Row> rows_;
  Titles titles_;
};

}  // namespace

std::string cited_place(std::string_view reference) {
  if (std::string place = scopus_place(reference); !place.empty()) return place;
  if (std::string place = web_of_science_place(reference); !place.empty()) return place;
  return journal_place(reference);
}

std::optional<int> cited_year(std::string_view reference) {
  if (reference.empty()) return {};
  const Phrases phrases(reference.substr(0, kMaxReferenceBytes));
  return phrases.years.empty() ? std::nullopt : std::optional(std::stoi(phrases.years.front()));
}

std::vector<Match> match_references(std::span<const std::string_view> references, const NodeSet& papers,
                                    int threads) {
  if (references.empty()) return {};
  const PaperIndex index(papers, references);
  std::vector<Match> matches(references.size());
  parallel_each(std::ssize(references), threads, [&](Index i) { matches[i] = index.find(references[i]); });
  return matches;
}

}  // namespace carl
