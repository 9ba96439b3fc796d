// Stems the words of a type's indexes, and works out BM25's factors.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/model/keywords.h"
#include "encoder/stemmer.h"

namespace carl {
namespace {

constexpr float kSaturation = 1.2F;     // BM25's k1
constexpr float kLengthEffect = 0.75F;  // and its b

struct StemmedWord {
  std::string stem;
  std::string_view word;
  Keywords::Spelling spelling;
};

/// Every word of either index, in the order of the stems.
std::vector<StemmedWord> stemmed_words(const TextIndex& index) {
  std::vector<std::string_view> words;
  std::ranges::set_union(index.texts.words, index.names.words, std::back_inserter(words));
  const auto entries_of = [](const WordIndex& field, std::string_view word, Index& next) {
    if (next == field.rows.size() || field.words[next] != word) return Keywords::Entries{};
    ++next;
    return Keywords::Entries{field.rows.offsets[next - 1], std::ssize(field.rows[next - 1])};
  };
  std::vector<StemmedWord> all;
  all.reserve(words.size());
  for (Index text = 0, name = 0; const std::string_view word : words)
    all.push_back(
        {stem_of(word), word, {entries_of(index.texts, word, text), entries_of(index.names, word, name)}});
  std::ranges::stable_sort(all, {}, &StemmedWord::stem);
  return all;
}

/// The texts or the names, while they are weighed.
struct WeighedField {
  using Own = Keywords::Entries Keywords::Spelling::*;

  WeighedField(const WordIndex& words, Own entries, Index rows)
      : index(&words),
        own(entries),
        impacts(huge_vector<std::uint16_t>(words.counts.size())),
        damping(rows),
        counts(rows) {
    for (std::size_t i = 0; i < impacts.size(); ++i) damping[words.rows.values[i]] += words.counts[i];
    for (const float length : damping) log_lengths.push_back(std::log1p(length));
    const double mean = std::accumulate(damping.begin(), damping.end(), 0.0) /
                        std::max<Index>(rows - std::ranges::count(damping, 0.0F), 1);
    for (float& length : damping) length = kSaturation * (1 - kLengthEffect + kLengthEffect * length / mean);
  }

  /// Calls visit(entry, row) for each entry of the words.
  template <class Visit>
  void each_entry(std::span<const StemmedWord> words, const Visit& visit) const {
    for (const StemmedWord& word : words) {
      const auto [first, count] = word.spelling.*own;
      for (Index entry = first; entry < first + count; ++entry) visit(entry, index->rows.values[entry]);
    }
  }

  /// Sets the factors of one term, and returns the number of rows that have it.
  Index weigh(std::span<const StemmedWord> words) {
    each_entry(words, [&](Index entry, Row row) { counts[row] += index->counts[entry]; });
    Index having = 0;
    each_entry(words, [&](Index entry, Row row) {
      const float count = std::exchange(counts[row], 0);
      const float impact =
          (1 + kSaturation) / Keywords::Weights::kImpactUnit * count / (count + damping[row]);
      impacts[entry] = static_cast<std::uint16_t>(count > 0 ? std::max(impact, 1.0F) : 0);
      having += count > 0 ? 1 : 0;
    });
    return having;
  }

  const WordIndex* index;
  Own own;
  std::vector<std::uint16_t> impacts;
  // By row.
  std::vector<float> damping, log_lengths;
  std::vector<float> counts;  ///< zeros between terms
};

/// Keeps the texts, and an index from each to its number.
void keep_texts(std::span<const std::string_view> texts, CheckedLists<char>& kept, HashIndex& index) {
  Ragged<char> lists;
  std::vector<HashIndex::Entry> entries;
  for (const std::string_view text : texts) {
    entries.emplace_back(text, static_cast<std::int32_t>(lists.size()));
    lists.add(text);
  }
  kept = std::move(lists);
  index = HashIndex(entries);
}

}  // namespace

Keywords::Weights::Weights(const TextIndex& index, Index rows) {
  const std::vector<StemmedWord> all = stemmed_words(index);
  WeighedField texts(index.texts, &Spelling::texts, rows);
  WeighedField names(index.names, &Spelling::names, rows);
  std::vector<Stem> rarest_first;
  std::vector<float> sizes(rows);
  for (std::int32_t begin = 0, end = 0; begin < std::ssize(all); begin = end) {
    while (end < std::ssize(all) && all[end].stem == all[begin].stem) ++end;
    const std::span<const StemmedWord> same = std::span(all).subspan(begin, end - begin);
    const float idf = idf_of(std::max(texts.weigh(same), names.weigh(same)), rows);
    names.each_entry(same, [&](Index entry, Row row) { sizes[row] += names.impacts[entry] > 0 ? idf : 0; });
    rarest_first.push_back({begin, end - begin, idf});
  }
  std::ranges::stable_sort(rarest_first, std::greater{}, &Stem::idf);

  std::vector<Spelling> found(all.size());
  std::vector<std::string_view> their_words(all.size());
  std::vector<std::string_view> their_stems;
  for (const auto [first, count, idf] : rarest_first) {
    for (Index i = first; i < first + count; ++i) {
      found[i] = {all[i].spelling.texts, all[i].spelling.names, std::ssize(their_stems)};
      their_words[i] = all[i].word;
    }
    their_stems.push_back(all[first].stem);
  }
  keep_texts(their_words, words, of_word);
  keep_texts(their_stems, stems, of_stem);
  spellings = std::move(found);
  terms = std::move(rarest_first);
  text_impacts = std::move(texts.impacts);
  name_impacts = std::move(names.impacts);
  log_lengths = std::move(texts.log_lengths);
  name_sizes = std::move(sizes);
}

void Keywords::Weights::archive(ArrayArchive& archive) {
  archive.add_each(spellings, terms, words, stems, of_word, of_stem, text_impacts, name_impacts, log_lengths,
                   name_sizes);
}

}  // namespace carl
