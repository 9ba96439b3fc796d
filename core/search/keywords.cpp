#include "core/search/keywords.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace carl {
namespace {

constexpr float kImpactUnit = 0x1p-14F;

float total_idf(std::span<const Keywords::Term> terms) {
  float total = 0;
  for (const Keywords::Term& term : terms) total += term.idf;
  return total;
}

}  // namespace

Keywords::Field::Field(const WordIndex& words, Index rows) : index(&words), impacts(words.counts.size()) {
  constexpr float kSaturation = 1.2F;     // k1
  constexpr float kLengthEffect = 0.75F;  // b
  std::vector<float> damping(rows);
  for (std::size_t i = 0; i < impacts.size(); ++i) damping[words.rows.values[i]] += words.counts[i];
  for (const float length : damping) log_lengths.push_back(std::log1p(length));
  const double mean = std::accumulate(damping.begin(), damping.end(), 0.0) /
                      std::max<Index>(rows - std::ranges::count(damping, 0.0F), 1);
  for (float& length : damping) length = kSaturation * (1 - kLengthEffect + kLengthEffect * length / mean);
  for (std::size_t i = 0; i < impacts.size(); ++i) {
    const float count = words.counts[i];
    impacts[i] = static_cast<std::uint16_t>((1 + kSaturation) / kImpactUnit * count /
                                            (count + damping[words.rows.values[i]]));
  }
}

void Keywords::Field::add(std::span<const Row> rows, float weight, std::vector<float>& scores) const {
  if (rows.empty()) return;
  const std::uint16_t* impact = &impacts[rows.data() - index->rows.values.data()];
  for (const Row row : rows) scores[row] += weight * kImpactUnit * *impact++;
}

Keywords::Keywords(const TextIndex& index, Index rows)
    : rows_(rows), texts_(index.texts, rows), names_(index.names, rows), name_sizes_(rows) {
  const auto rows_with = [](const WordIndex& words, const std::string& word, Index& next) {
    return next < words.rows.size() && words.words[next] == word ? words.rows[next++]
                                                                 : std::span<const Row>();
  };
  for (Index text = 0, name = 0; text < index.texts.rows.size() || name < index.names.rows.size();) {
    const std::string& word = name == index.names.rows.size() ? index.texts.words[text]
                              : text == index.texts.rows.size()
                                  ? index.names.words[name]
                                  : std::min(index.texts.words[text], index.names.words[name]);
    Term& term = terms_.emplace_back(
        Term{word, 0, 0, rows_with(index.texts, word, text), rows_with(index.names, word, name)});
    const double having = std::max(term.texts.size(), term.names.size());
    term.idf = static_cast<float>(std::log1p((rows - having + 0.5) / (having + 0.5)));
    for (const Row row : term.names) name_sizes_[row] += term.idf;
  }
  std::ranges::stable_sort(terms_, std::greater{}, &Term::idf);
  numbers_.reserve(terms_.size());
  for (std::int32_t number = 0; const Term& term : terms_) numbers_.emplace(term.word, number++);
}

void Keywords::count(std::span<const std::string> words, float weight, Counts& counts) const {
  for (const std::string_view word : words) {
    if (const auto found = numbers_.find(word); found != numbers_.end())
      counts.emplace_back(found->second, weight);
  }
}

std::vector<Keywords::Term> Keywords::terms(Counts counts) const {
  constexpr float kRepetition = 0.7F;
  std::ranges::sort(counts);
  std::vector<Term> found;
  for (std::int32_t last = -1; const auto& [number, count] : counts) {
    if (std::exchange(last, number) != number) found.push_back(terms_[number]);
    found.back().weight += count;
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
    budget -= std::ssize(term.texts);
    texts_.add(term.texts, term.weight, scores);
    names_.add(term.names, kNameWeight * term.weight, scores);
  }
  return scores;
}

std::vector<float> Keywords::coverage(std::span<const Term> terms) const {
  std::vector<float> shares(rows_);
  const float total = total_idf(terms);
  std::vector<Row> rows;
  for (const Term& term : terms) {
    rows.clear();
    std::ranges::set_union(term.texts, term.names, std::back_inserter(rows));
    for (const Row row : rows) shares[row] += term.idf / total;
  }
  return shares;
}

std::vector<float> Keywords::name_likeness(std::span<const Term> terms) const {
  std::vector<float> common(rows_);
  if (terms.empty()) return common;
  for (const Term& term : terms) {
    for (const Row row : term.names) common[row] += term.idf;
  }
  const float total = total_idf(terms);
  for (Index row = 0; row < rows_; ++row) common[row] /= total + name_sizes_[row] - common[row];
  return common;
}

}  // namespace carl
