#include "core/model/keywords.h"

#include <libstemmer.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

namespace carl {
namespace {

constexpr float kImpactUnit = 0x1p-14F;
constexpr float kSaturation = 1.2F;     // BM25's k1
constexpr float kLengthEffect = 0.75F;  // and its b
/// What a term counts for in another spelling, so that a query for "Andrews" puts him before "Andrew".
constexpr float kOtherSpelling = 0.85F;

std::string stem_of(std::string_view word) {
  thread_local const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete);
  if (!stemmer) throw std::bad_alloc();
  const sb_symbol* const stem = sb_stemmer_stem(
      stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return {stem, stem + sb_stemmer_length(stemmer.get())};
}

float total_idf(std::span<const Keywords::Term> terms) {
  float total = 0;
  for (const Keywords::Term& term : terms) total += term.idf;
  return total;
}

/// Every word of either index, with its stem, in the order of the stems.
std::vector<std::pair<std::string, Keywords::Spelling>> stemmed_words(const TextIndex& index) {
  std::vector<std::string_view> words;
  std::ranges::set_union(index.texts.words, index.names.words, std::back_inserter(words));
  const auto rows_with = [](const WordIndex& field, std::string_view word, Index& next) {
    return next < field.rows.size() && field.words[next] == word ? field.rows[next++]
                                                                 : std::span<const Row>();
  };
  std::vector<std::pair<std::string, Keywords::Spelling>> all;
  all.reserve(words.size());
  for (Index text = 0, name = 0; const std::string_view word : words)
    all.push_back(
        {stem_of(word), {word, rows_with(index.texts, word, text), rows_with(index.names, word, name)}});
  std::ranges::stable_sort(all, {}, [](const auto& entry) -> const std::string& { return entry.first; });
  return all;
}

}  // namespace

Keywords::Field::Field(const WordIndex& words, Postings own, Index rows)
    : index(&words), postings(own), impacts(words.counts.size()), damping(rows) {
  for (std::size_t i = 0; i < impacts.size(); ++i) damping[words.rows.values[i]] += words.counts[i];
  for (const float length : damping) log_lengths.push_back(std::log1p(length));
  const double mean = std::accumulate(damping.begin(), damping.end(), 0.0) /
                      std::max<Index>(rows - std::ranges::count(damping, 0.0F), 1);
  for (float& length : damping) length = kSaturation * (1 - kLengthEffect + kLengthEffect * length / mean);
}

Index Keywords::Field::first_entry(const Spelling& spelling) const {
  return (spelling.*postings).empty() ? 0 : (spelling.*postings).data() - index->rows.values.data();
}

Index Keywords::Field::weigh(std::span<const Spelling> spellings, std::vector<float>& zeros) {
  std::vector<float>& counts = zeros;
  for (const Spelling& spelling : spellings) {
    for (Index entry = first_entry(spelling); const Row row : spelling.*postings)
      counts[row] += index->counts[entry++];
  }
  Index having = 0;
  for (const Spelling& spelling : spellings) {
    for (Index entry = first_entry(spelling); const Row row : spelling.*postings) {
      const float count = std::exchange(counts[row], 0);
      const float impact = (1 + kSaturation) / kImpactUnit * count / (count + damping[row]);
      impacts[entry++] = static_cast<std::uint16_t>(count > 0 ? std::max(impact, 1.0F) : 0);
      having += count > 0 ? 1 : 0;
    }
  }
  return having;
}

template <class Visit>
void Keywords::Field::each_entry(const Term& term, const Visit& visit) const {
  for (const Spelling& spelling : term.spellings) {
    const std::uint16_t* impact = impacts.data() + first_entry(spelling);
    for (const Row row : spelling.*postings) visit(row, kImpactUnit * *impact++);
  }
}

Keywords::Keywords(const TextIndex& index, Index rows)
    : rows_(rows),
      texts_(index.texts, &Spelling::texts, rows),
      names_(index.names, &Spelling::names, rows),
      name_sizes_(rows) {
  std::vector<std::pair<std::string, Spelling>> words = stemmed_words(index);
  for (const auto& [stem, spelling] : words) spellings_.push_back(spelling);
  std::vector<float> zeros(rows);
  for (std::size_t begin = 0, end = 0; begin < words.size(); begin = end) {
    while (end < words.size() && words[end].first == words[begin].first) ++end;
    Term& term = terms_.emplace_back(Term{std::span(spellings_).subspan(begin, end - begin)});
    const double having = std::max(texts_.weigh(term.spellings, zeros), names_.weigh(term.spellings, zeros));
    term.idf = static_cast<float>(std::log1p((rows - having + 0.5) / (having + 0.5)));
    names_.each_entry(term, [&](Row row, float impact) { name_sizes_[row] += impact > 0 ? term.idf : 0; });
  }
  std::ranges::stable_sort(terms_, std::greater{}, &Term::idf);
  of_word_.reserve(spellings_.size());
  of_stem_.reserve(terms_.size());
  for (std::int32_t number = 0; number < std::ssize(terms_); ++number) {
    auto place = static_cast<std::int32_t>(terms_[number].spellings.data() - spellings_.data());
    of_stem_.emplace(std::move(words[place].first), number);
    for (const Spelling& spelling : terms_[number].spellings)
      of_word_.emplace(spelling.word, Count{number, place++});
  }
}

void Keywords::count(std::span<const std::string> words, float weight, Counts& counts) const {
  for (const std::string_view word : words) {
    if (const auto known = of_word_.find(word); known != of_word_.end()) {
      counts.push_back({known->second.term, known->second.spelling, weight});
    } else if (const auto related = of_stem_.find(stem_of(word)); related != of_stem_.end()) {
      counts.push_back({.term = related->second, .weight = weight});
    }
  }
}

std::vector<Keywords::Term> Keywords::terms(Counts counts) const {
  constexpr float kRepetition = 0.7F;
  std::sort(counts.begin(), counts.end());
  std::vector<Term> found;
  for (std::int32_t last = -1; const auto& [number, spelling, weight] : counts) {
    if (std::exchange(last, number) != number) found.push_back(terms_[number]);
    found.back().weight += weight;
    if (spelling >= 0) found.back().typed = &spellings_[spelling];
  }
  for (Term& term : found) term.weight = term.idf * std::pow(term.weight, kRepetition);
  return found;
}

std::vector<float> Keywords::scores(std::span<const Term> terms) const {
  constexpr float kNameWeight = 0.6F;
  std::vector<float> scores(rows_);
  Index budget = 4'000'000;  // entries of the index
  for (const Term& term : terms) {
    if (budget <= 0) break;
    for (const Spelling& spelling : term.spellings) budget -= std::ssize(spelling.texts);
    texts_.each_entry(term, [&](Row row, float impact) { scores[row] += term.weight * impact; });
    names_.each_entry(term,
                      [&](Row row, float impact) { scores[row] += kNameWeight * term.weight * impact; });
  }
  return scores;
}

std::vector<float> Keywords::coverage(std::span<const Term> terms) const {
  std::vector<float> shares(rows_);
  std::vector<const Term*> last_counted(rows_);
  const float total = total_idf(terms);
  for (const Term& term : terms) {
    const auto count = [&](const Spelling& spelling, float credit) {
      for (const std::span<const Row> rows : {spelling.texts, spelling.names}) {
        for (const Row row : rows)
          shares[row] += std::exchange(last_counted[row], &term) != &term ? credit * term.idf / total : 0;
      }
    };
    if (term.typed != nullptr) count(*term.typed, 1);
    for (const Spelling& spelling : term.spellings) {
      if (&spelling != term.typed) count(spelling, term.typed != nullptr ? kOtherSpelling : 1);
    }
  }
  return shares;
}

std::vector<float> Keywords::name_likeness(std::span<const Term> terms) const {
  std::vector<float> common(rows_);
  if (terms.empty()) return common;
  for (const Term& term : terms) {
    const float credit = term.typed != nullptr ? kOtherSpelling : 1;
    names_.each_entry(term,
                      [&](Row row, float impact) { common[row] += impact > 0 ? credit * term.idf : 0; });
    if (term.typed == nullptr) continue;
    for (const Row row : term.typed->names) common[row] += (1 - credit) * term.idf;
  }
  const float total = total_idf(terms);
  for (Index row = 0; row < rows_; ++row) common[row] /= total + name_sizes_[row] - common[row];
  return common;
}

}  // namespace carl
