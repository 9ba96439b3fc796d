#include "core/ranking/exact_nearest.h"

#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {

ExactNearest::ExactNearest(const RunContext& context, const SearchIndex& index, TypeId type)
    : context_(context),
      inverse_lengths_(index.compact_vectors(type).inverse_lengths().all()),
      unit_vectors_(context.backend),
      products_(context.backend) {
  const Model& model = index.model();
  const Index rows = model.types.count(type);
  const std::span<const float> values = model.vectors.slice(model.types.first(type), rows);
  vectors_ = {values.data(), rows, model.vectors.cols()};
  if (context.backend.is_host()) return;
  HostMatrix unit{rows, vectors_.cols, {values.begin(), values.end()}};
  parallel_each(rows, context.threads, [&](Index row) { set_length(unit.row(row)); });
  unit_vectors_.upload(unit.values, unit.cols);
}

std::vector<std::vector<ScoredRow>> ExactNearest::find(HostMatrix queries,
                                                       std::span<const CandidateMask> open, Index count) {
  const bool on_host = context_.backend.is_host();
  const Index most_products = Index{1} << (on_host ? 22 : 28);  // so that the CPU's stay in its cache
  const Index together = std::clamp<Index>(most_products / std::max<Index>(vectors_.rows, 1), 16, 1024);
  for (Index i = 0; i < queries.rows; ++i) set_length(queries.row(i));
  std::vector<std::vector<ScoredRow>> lists(queries.rows);
  for (Index first = 0; first < queries.rows && vectors_.rows > 0; first += together) {
    const Index some = std::min(together, queries.rows - first);
    const Input group{queries.row(first).data(), some, queries.cols};
    if (on_host) {
      find_on_host(group, open.subspan(first, some), count, std::span(lists).subspan(first, some));
    } else {
      find_on_device(group, open.subspan(first, some), count, std::span(lists).subspan(first, some));
    }
  }
  return lists;
}

void ExactNearest::find_on_host(Input queries, std::span<const CandidateMask> open, Index count,
                                Lists lists) {
  const Output products = products_.resize(queries.rows, vectors_.rows);
  context_.backend.multiply(queries, vectors_, Transpose::right, products, Write::overwrite);
  parallel_for(queries.rows, 1, context_.threads, [&](Index i, Index) {
    const std::span<float> cosines(products.row(i), products.cols);
    for (std::size_t row = 0; row < cosines.size(); ++row) cosines[row] *= inverse_lengths_[row];
    lists[i] = top_rows(cosines, count, TopK::kAnyScore, std::cref(open[i]));
  });
}

// The card picks more rows than are wanted, as it knows no mask. A query whose mask closes too many of those
// has all of its cosines brought back.
void ExactNearest::find_on_device(Input queries, std::span<const CandidateMask> open, Index count,
                                  Lists lists) {
  constexpr Index kSpare = 64;
  Backend& device = context_.backend;
  const Buffer<float> uploaded(device, std::span(queries.data, queries.size()), queries.cols);
  const Output products = products_.resize(queries.rows, vectors_.rows);
  device.multiply(uploaded.matrix(), unit_vectors_.matrix(), Transpose::right, products, Write::overwrite);

  const Index width = std::min(count + kSpare, vectors_.rows);
  const Buffer<std::int32_t> best_rows(device, queries.rows, width);
  const Buffer<float> best_cosines(device, queries.rows, width);
  device.top_k(products, best_rows.matrix(), best_cosines.matrix());
  const std::vector<std::int32_t> rows = best_rows.download();
  const std::vector<float> cosines = best_cosines.download();
  for (Index i = 0; i < queries.rows; ++i) {
    for (Index at = i * width; at < (i + 1) * width && std::ssize(lists[i]) < count; ++at) {
      if (open[i](Row{rows[at]})) lists[i].push_back({Row{rows[at]}, cosines[at]});
    }
    if (std::ssize(lists[i]) < std::min(count, open[i].count))
      lists[i] =
          top_rows(download(device, products.slice(i, 1).flat()), count, TopK::kAnyScore, std::cref(open[i]));
  }
}

}  // namespace carl
