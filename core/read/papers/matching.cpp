#include "core/read/papers/matching.h"

#include <cmath>
#include <set>

#include <tsl/robin_set.h>

#include "core/io/plain_words.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/identity/spelling.h"

namespace carl {
namespace {

constexpr Row kSeveral{-2};

/// The entry leads to this row, or to kSeveral if another row has claimed it too.
void claim(Row& entry, Row row) {
  entry = entry == kNoRow || entry == row ? row : kSeveral;
}

/// A reference's letters and digits, cut wherever a title could start or end.
struct Phrases {
  explicit Phrases(std::string_view reference) {
    const std::string text = fold(reference);
    std::vector<std::string> other_years;
    for (std::size_t begin = 0; begin < text.size();) {
      const std::size_t end = std::min(text.find_first_of(",.;()[]\"?!", begin), text.size());
      const std::string phrase = letters_of(std::string_view(text).substr(begin, end - begin));
      if (phrase.size() == 4 && is_number(phrase) && (phrase[0] == '1' || phrase[0] == '2'))
        (begin > 0 && text[begin - 1] == '(' ? years : other_years).push_back(phrase);
      if (!phrase.empty()) cuts.push_back((letters += phrase).size());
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

/// The references are indexed, not the papers, as a few new records may meet a large model.
std::vector<Match> match_keys(std::span<const std::string_view> references, const NodeSet& papers) {
  TextMap<Index> keys;
  Ragged<std::pair<Index, Means>> keys_of_reference;
  for (const std::string_view reference : references) {
    for_each_key(reference, [&](std::string_view key, Means by) {
      keys_of_reference.values.emplace_back(keys.try_emplace(std::string(key), keys.size()).first->second,
                                            by);
    });
    keys_of_reference.end_list();
  }
  std::vector<Row> row_of_key(keys.size(), kNoRow);
  for (const auto column : {std::span(papers.ids), std::span(papers.dois), std::span(papers.places)}) {
    for (Row row{}; row < std::ssize(column); ++row) {
      if (const auto key = keys.find(column[row]); key != keys.end()) claim(row_of_key[key->second], row);
    }
  }
  std::vector<Match> matches(references.size());
  for (Index i = 0; i < std::ssize(matches); ++i) {
    bool gives_doi = false;
    for (const auto& [key, by] : keys_of_reference[i]) {
      const Row row = row_of_key[key];
      gives_doi |= by == Means::doi;
      if (matches[i].row != kNoRow || row < 0) continue;
      const bool other_doi =
          by == Means::place && gives_doi && row < std::ssize(papers.dois) && !papers.dois[row].empty();
      if (!other_doi) matches[i] = {row, by};
    }
  }
  return matches;
}

/// The volume is the first of the numbers that stand just before the pages.
std::string scopus_place(std::string_view reference) {
  const std::size_t pages = std::min(reference.rfind(", pp. "), reference.rfind(", p. "));
  if (pages == std::string_view::npos) return {};
  std::vector<std::string> parts = split(reference.substr(0, pages), ",");
  std::string volume;
  for (int numbers = 0; numbers < 2 && parts.size() > 1 && is_number(parts.back().substr(0, 1)); ++numbers) {
    volume = parts.back().substr(0, parts.back().find(' '));
    parts.pop_back();
  }
  const std::optional<int> year = cited_year(reference);
  const std::string_view page = reference.substr(reference.find(". ", pages) + 2);
  return place_key(reference, year ? std::to_string(*year) : "", volume,
                   page.substr(0, page.find_first_of("-,. ")));
}

bool names_first_author(std::string_view reference, const NodeSet& papers, Row row) {
  const std::string_view byline =
      row < std::ssize(papers.bylines) ? std::string_view(papers.bylines[row]) : "";
  const Spelling first = Spelling::of_person(byline.substr(0, byline.find('\t')));
  return !first.surname().empty() &&
         (plain_words(reference.substr(0, 80)) + ' ').find(' ' + std::string(first.surname()) + ' ') !=
             std::string::npos;
}

}  // namespace

std::string cited_place(std::string_view reference) {
  if (std::string place = scopus_place(reference); !place.empty()) return place;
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

std::optional<int> cited_year(std::string_view reference) {
  if (reference.empty()) return {};
  const Phrases phrases(reference.substr(0, kMaxReferenceBytes));
  return phrases.years.empty() ? std::nullopt : std::optional(std::stoi(phrases.years.front()));
}

std::vector<Match> match_references(std::span<const std::string_view> references, const NodeSet& papers) {
  if (references.empty()) return {};
  std::vector<Match> matches = match_keys(references, papers);

  // A year's titles are indexed when a reference first names it.
  std::set<std::string> indexed;
  Titles titles;
  const auto find = [&](const Phrases& phrases, std::span<const std::string> years) {
    for (const std::string& year : years) {
      if (!indexed.insert(year).second) continue;
      const float time = std::stof(year);
      for (Row row{}; row < std::ssize(papers.times); ++row) {
        if (std::floor(papers.times[row]) == time) titles.add(papers.names[row], year, row);
      }
    }
    return titles.find(phrases, years);
  };
  for (std::size_t i = 0; i < references.size(); ++i) {
    if (matches[i].row != kNoRow || references[i].find(' ') == std::string_view::npos) continue;
    const std::string_view reference = references[i].substr(0, kMaxReferenceBytes);
    const Phrases phrases(reference);
    Row row = find(phrases, phrases.years);
    // A paper that is online in one year is often printed in the next.
    if (row == kNoRow && !phrases.years.empty()) {
      const int year = std::stoi(phrases.years.front());
      row = find(phrases, std::array{std::to_string(year + 1), std::to_string(year - 1)});
      const bool other_doi = row >= 0 && row < std::ssize(papers.dois) && !papers.dois[row].empty() &&
                             !dois_in(reference).empty();
      if (row >= 0 && (other_doi || !names_first_author(reference, papers, row))) row = kNoRow;
    }
    if (row >= 0) matches[i] = {row, Means::title};
  }
  return matches;
}

}  // namespace carl
