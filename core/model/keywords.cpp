#include "core/model/keywords.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include "core/io/stop_words.h"
#include "encoder/stemmer.h"

namespace carl {
namespace {

/// What a term counts for in another spelling, so that a query for "Andrews" puts him before "Andrew".
constexpr float kOtherSpelling = 0.85F;

constexpr float kNameWeight = 0.6F;

float total_idf(std::span<const Keywords::Term> terms) {
  float total = 0;
  for (const Keywords::Term& term : terms) total += term.idf;
  return total;
}

/// The entries of one spelling in one index, as far as they have yet to be added.
struct Impacts {
  std::span<const Row> rows;
  const std::uint16_t* factors = nullptr;
  float weight = 0;

  void add_before(Row end, float* scores) {
    const Row* const own = rows.data();
    const std::uint16_t* const own_factors = factors;
    const float unit = weight * Keywords::Weights::kImpactUnit;
    std::size_t i = 0;
    constexpr std::size_t kRun = 16;
    constexpr std::size_t kAhead = 512;  // the processor itself fetches no further than a page
    for (; i + kRun <= rows.size() && own[i + kRun - 1] < end; i += kRun) {
      __builtin_prefetch(own + std::min(i + kAhead, rows.size()));
      __builtin_prefetch(own_factors + std::min(i + kAhead, rows.size()));
      std::array<float, kRun> gains;  // in a loop of their own, they are worked out several at a time
#pragma omp simd
      for (std::size_t j = 0; j < kRun; ++j) gains[j] = unit * own_factors[i + j];
      for (std::size_t j = 0; j < kRun; ++j) scores[own[i + j]] += gains[j];
    }
    for (; i < rows.size() && own[i] < end; ++i) scores[own[i]] += unit * own_factors[i];
    rows = rows.subspan(i);
    factors += i;
  }
};

}  // namespace

bool is_stop_term(const Keywords& keywords, const Keywords::Term& term) {
  return is_stop_word(keywords.word(term, term.typed != nullptr ? *term.typed : term.spellings.front()));
}

float idf_of(Index having, Index rows) {
  return static_cast<float>(std::log1p((rows - having + 0.5) / (having + 0.5)));
}

std::span<const Row> Keywords::in_texts(const Spelling& spelling) const {
  return postings_.texts.slice(spelling.texts.first, spelling.texts.count);
}

std::span<const Row> Keywords::in_names(const Spelling& spelling) const {
  return postings_.names.slice(spelling.names.first, spelling.names.count);
}

void Keywords::count(std::span<const std::string> words, float weight, Counts& counts) const {
  for (const std::string_view word : words) {
    const std::int32_t spelling =
        weights_.of_word.find(word, [&](Index number) { return text_in(weights_.words, number); });
    const std::int32_t term = spelling >= 0 ? static_cast<std::int32_t>(weights_.spellings[spelling].term)
                                            : weights_.of_stem.find(stem_of(word), [&](Index number) {
                                                return text_in(weights_.stems, number);
                                              });
    if (term >= 0) counts.push_back({term, spelling, weight});
  }
}

std::vector<Keywords::Term> Keywords::terms(Counts counts) const {
  constexpr float kRepetition = 0.7F;
  std::sort(counts.begin(), counts.end());
  std::vector<Term> found;
  for (std::int32_t last = -1; const auto& [number, spelling, weight] : counts) {
    if (std::exchange(last, number) != number) {
      const auto [first, spellings, idf] = weights_.terms[number];
      found.push_back({weights_.spellings.slice(first, spellings), first, idf});
    }
    found.back().weight += weight;
    if (spelling >= 0) found.back().typed = &weights_.spellings[spelling];
  }
  for (Term& term : found) term.weight = term.idf * std::pow(term.weight, kRepetition);
  return found;
}

std::string_view Keywords::word(const Term& term, const Spelling& spelling) const {
  return text_in(weights_.words, term.first_spelling + (&spelling - term.spellings.data()));
}

bool Keywords::has(Row row, const Spelling& spelling) const {
  return std::ranges::binary_search(in_texts(spelling), row) ||
         std::ranges::binary_search(in_names(spelling), row);
}

float Keywords::impact(Row row, const Term& term) const {
  const auto impact_in = [&](std::span<const Row> rows, const Checked<std::uint16_t>& impacts,
                             Entries entries) {
    const auto found = std::ranges::lower_bound(rows, row);
    return found != rows.end() && *found == row ? impacts[entries.first + (found - rows.begin())] : 0;
  };
  float sum = 0;
  for (const Spelling& spelling : term.spellings) {
    sum += impact_in(in_texts(spelling), weights_.text_impacts, spelling.texts) +
           kNameWeight * impact_in(in_names(spelling), weights_.name_impacts, spelling.names);
  }
  return sum * Weights::kImpactUnit;
}

bool Keywords::has_titles() const {
  constexpr Index kFewestWords = 5;  // on average
  return postings_.names.size() >= kFewestWords * weights_.log_lengths.size();
}

void Keywords::find_scores(std::span<const Term> terms, std::span<float> scores) const {
  constexpr Index kRowsInCache = 1 << 16;
  Index budget = 4'000'000;  // entries of the index
  std::vector<Impacts> all;
  for (const Term& term : terms) {
    if (budget <= 0) break;
    for (const Spelling& spelling : term.spellings) {
      const auto [texts, names, number] = spelling;
      budget -= texts.count;
      all.push_back(
          {in_texts(spelling), weights_.text_impacts.slice(texts.first, texts.count).data(), term.weight});
      all.push_back({in_names(spelling), weights_.name_impacts.slice(names.first, names.count).data(),
                     kNameWeight * term.weight});
    }
  }
  for (Index first = 0; first < std::ssize(scores); first += kRowsInCache) {
    const Index end = std::min(first + kRowsInCache, std::ssize(scores));
    std::fill(scores.begin() + first, scores.begin() + end, 0);
    for (Impacts& impacts : all) impacts.add_before(static_cast<Row>(end), scores.data());
  }
}

void Keywords::find_coverage(std::span<const Term> terms, std::span<float> zeros) const {
  const std::span<float> shares = zeros;
  const float total = total_idf(terms);
  std::vector<std::uint8_t> is_counted(shares.size());
  for (const Term& term : terms) {
    const auto count = [&](const Spelling& spelling, float credit) {
      const float share = credit * term.idf / total;
      for (const std::span<const Row> rows : {in_texts(spelling), in_names(spelling)}) {
        for (const Row row : rows) shares[row] += share * (1 - std::exchange(is_counted[row], 1));
      }
    };
    if (term.typed != nullptr) count(*term.typed, 1);
    for (const Spelling& spelling : term.spellings) {
      if (&spelling != term.typed) count(spelling, term.typed != nullptr ? kOtherSpelling : 1);
    }
    std::ranges::fill(is_counted, 0);
  }
}

void Keywords::find_name_likeness(std::span<const Term> terms, std::span<float> zeros) const {
  const std::span<float> common = zeros;
  if (terms.empty()) return;
  for (const Term& term : terms) {
    const float credit = term.typed != nullptr ? kOtherSpelling : 1;
    for (const Spelling& spelling : term.spellings) {
      const std::uint16_t* impact =
          weights_.name_impacts.slice(spelling.names.first, spelling.names.count).data();
      for (const Row row : in_names(spelling)) common[row] += *impact++ > 0 ? credit * term.idf : 0;
    }
    if (term.typed == nullptr) continue;
    for (const Row row : in_names(*term.typed)) common[row] += (1 - credit) * term.idf;
  }
  const float total = total_idf(terms);
  const std::span<const float> sizes = weights_.name_sizes.all();
  for (std::size_t row = 0; row < common.size(); ++row) common[row] /= total + sizes[row] - common[row];
}

}  // namespace carl
