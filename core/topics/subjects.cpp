#include "core/topics/subjects.h"

#include <tuple>

#include "core/finish/finish.h"
#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {

TypeId leading_type(const Model& model, std::span<const Index> counts) {
  constexpr double kLeastShare = 0.1;  // of the largest type's nodes
  std::tuple<bool, bool, Index, Index, TypeId> best;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    Index bytes = 0;
    for (const std::string& name : model.nodes[type].names) bytes += std::ssize(name);
    const bool numerous = counts[type] > 0 && counts[type] >= kLeastShare * std::ranges::max(counts);
    best = std::max(best, {numerous, model.has_content(type), bytes, counts[type], type});
  }
  return std::get<4>(best);
}

std::vector<Index> even_sample(Index count, Index most) {
  // A fixed stride would miss all but one kind where kinds take turns. Steps of the golden ratio have no
  // period.
  constexpr double kGoldenRatio = 0.6180339887498949;
  std::vector<Index> places(std::min(count, most));
  for (Index i = 0; i < std::ssize(places); ++i) {
    const Index begin = i * count / std::ssize(places);
    const Index end = (i + 1) * count / std::ssize(places);
    places[i] = begin + static_cast<Index>(std::fmod(i * kGoldenRatio, 1.0) * (end - begin));
  }
  return places;
}

Subjects::Subjects(const Model& model, TypeId type)
    : model_(model), type_(type), mean_(model.vectors.cols()) {
  constexpr Index kSampled = 2000;
  std::vector<float> vector(mean_.size());
  Index count = 1;  // so that a lone node keeps a direction
  for (const Index row : even_sample(model.types.count(type), kSampled)) {
    take_direction(static_cast<Row>(row), vector);
    add_scaled(mean_, 1, vector);
    count += inverse_length(vector) > 0 ? 1 : 0;
  }
  for (float& value : mean_) value /= count;
}

void Subjects::take_direction(Row row, std::span<float> vector) const {
  std::ranges::copy(model_.vectors.row(model_.types.node(type_, row)), vector.begin());
  set_length(vector);
  if (model_.has_prior()) remove_activity_prior(model_, vector);
}

HostMatrix Subjects::of(std::span<const Row> rows, int threads) const {
  HostMatrix subjects = HostMatrix::zeros(std::ssize(rows), std::ssize(mean_));
  parallel_each(subjects.rows, threads, [&](Index i) {
    take_direction(rows[i], subjects.row(i));
    if (inverse_length(subjects.row(i)) == 0) return;
    add_scaled(subjects.row(i), -1, mean_);
    set_length(subjects.row(i));
  });
  return subjects;
}

}  // namespace carl
