#include "sampler/batch.h"

#include <cmath>
#include <numeric>

namespace carl {
namespace {

/// Calls visit(centre row, context row, distance) for each ordered pair in a window. No node is its own
/// context.
template <class Visit>
void for_each_pair(const Batch& batch, int window, const Visit& visit) {
  for (std::size_t walk = 0; walk + 1 < batch.walk_offsets.size(); ++walk) {
    const int begin = batch.walk_offsets[walk];
    const int end = batch.walk_offsets[walk + 1];
    for (int i = begin; i < end; ++i) {
      for (int j = std::max(begin, i - window); j < std::min(end, i + window + 1); ++j) {
        if (batch.walk_rows[i] != batch.walk_rows[j])
          visit(batch.walk_rows[i], batch.walk_rows[j], std::abs(i - j));
      }
    }
  }
}

}  // namespace

BatchSampler::BatchSampler(const Walks& walks, const Visits& visits, BatchSettings settings, RandomKey key)
    : walks_(&walks), settings_(std::move(settings)), key_(key) {
  const NodeTypes& types = walks.graph().types();
  for (TypeId type = 0; type < types.size(); ++type) {
    const auto places = std::span(visits.places).subspan(types.first(type), types.count(type));
    negatives_.push_back(AliasTable::from_counts(places, settings_.negative_power));
    // With weighted starts the first pass can miss a rare type that a batch then meets.
    if (negatives_.back().empty()) negatives_.back() = AliasTable(std::vector<float>(places.size(), 1));
  }
  for (const std::int64_t through : visits.walks_through) {
    const double on_a_walk = std::max<double>(through, 0.5) / visits.walks;
    const double in_a_batch = 1 - std::pow(1 - on_a_walk, settings_.walks);
    bias_.push_back(static_cast<float>(-settings_.correction * std::log(in_a_batch)));
  }
}

void BatchSampler::sample_walks(Index step, Batch& batch) const {
  batch.walk_nodes.clear();
  batch.walk_offsets.assign(1, 0);
  for (int walk = 0; walk < settings_.walks; ++walk) {
    walks_->append(step * settings_.walks + walk, batch.walk_nodes);
    batch.walk_offsets.push_back(static_cast<std::int32_t>(batch.walk_nodes.size()));
  }
  std::vector<NodeId> sorted = batch.walk_nodes;
  std::ranges::sort(sorted);
  batch.nodes.clear();
  for (const NodeId node : sorted) batch.nodes.number(node);
  batch.walk_rows.clear();
  for (const NodeId node : batch.walk_nodes) batch.walk_rows.push_back(batch.nodes.number(node));
}

void BatchSampler::sample_triplets(Index step, Batch& batch) const {
  sample_walks(step, batch);
  const NodeTypes& types = walks_->graph().types();
  Random random(key_.fork(step));
  const auto draw_negative = [&](TypeId type) {
    return types.node(type, Row{negatives_[type].draw(random)});
  };

  // A uniform pick from a pool of draws has the same distribution as a draw.
  std::vector<std::vector<NodeId>> pools(types.size());
  for (const TypeId type : settings_.pooled_types) {
    if (types.count(type) == 0) continue;
    for (int i = 0; i < settings_.pool; ++i) pools[type].push_back(draw_negative(type));
  }
  std::vector<TypeId> type_of_row;
  for (const NodeId node : batch.nodes.ids()) type_of_row.push_back(types.type_of(node));

  // Drawn first and numbered afterwards, so that the cache misses of the draws overlap.
  batch.triplets.clear();
  for_each_pair(batch, settings_.window, [&](std::int32_t centre, std::int32_t context, int) {
    const TypeId type = type_of_row[context];
    const std::vector<NodeId>& pool = pools[type];
    for (int i = 0; i < settings_.negatives; ++i) {
      const NodeId negative = pool.empty() ? draw_negative(type) : pool[random.below(settings_.pool)];
      batch.triplets.insert(batch.triplets.end(), {centre, context, negative});
    }
  });
  for (std::size_t i = 2; i < batch.triplets.size(); i += 3)
    batch.triplets[i] = batch.nodes.number(NodeId{batch.triplets[i]});
}

void BatchSampler::sample_contexts(Index step, Batch& batch) const {
  sample_walks(step, batch);
  const std::vector<NodeId>& nodes = batch.nodes.ids();
  const NodeTypes& types = walks_->graph().types();
  batch.type_offsets.assign(1, 0);
  for (TypeId type = 0; type < types.size(); ++type) {
    batch.type_offsets.push_back(
        static_cast<std::int32_t>(std::ranges::lower_bound(nodes, types.end(type)) - nodes.begin()));
  }
  batch.bias.clear();
  for (const NodeId node : nodes) batch.bias.push_back(bias_[node]);

  std::vector<float> weight_at(settings_.window + 1);
  for (int k = 1; k <= settings_.window; ++k)
    weight_at[k] = static_cast<float>(std::pow(k, -settings_.distance_power));

  // A counting sort by centre, then a sort within each centre that brings repeated contexts together.
  std::vector<std::int32_t> next(nodes.size() + 1);
  double total = 0;
  for_each_pair(batch, settings_.window, [&](std::int32_t centre, std::int32_t, int distance) {
    ++next[centre + 1];
    total += weight_at[distance];
  });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::pair<std::int32_t, int>> pairs(next.back());
  for_each_pair(batch, settings_.window, [&](std::int32_t centre, std::int32_t context, int distance) {
    pairs[next[centre]++] = {context, distance};
  });

  batch.context_offsets.assign(1, 0);
  batch.context_columns.clear();
  batch.context_weights.clear();
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    const auto begin = pairs.begin() + (row == 0 ? 0 : next[row - 1]);
    const auto end = pairs.begin() + next[row];
    std::sort(begin, end);
    for (auto pair = begin; pair != end; ++pair) {
      if (pair == begin || pair->first != pair[-1].first) {
        batch.context_columns.push_back(pair->first);
        batch.context_weights.push_back(0);
      }
      batch.context_weights.back() += static_cast<float>(weight_at[pair->second] / total);
    }
    batch.context_offsets.push_back(static_cast<std::int32_t>(batch.context_columns.size()));
  }
}

}  // namespace carl
