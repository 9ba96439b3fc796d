#include "sampler/batch.h"

#include <array>
#include <cmath>
#include <numeric>

namespace carl {
namespace {

/// Calls visit(centre row, context row, distance) for each ordered pair in a window. No node is its own
/// context.
template <class Visit>
void for_each_pair(const Batch& batch, int window, const Visit& visit) {
  for (std::size_t walk = 0; walk + 1 < batch.walks.offsets.size(); ++walk) {
    const int begin = batch.walks.offsets[walk];
    const int end = batch.walks.offsets[walk + 1];
    for (int i = begin; i < end; ++i) {
      for (int j = std::max(begin, i - window); j < std::min(end, i + window + 1); ++j) {
        if (batch.walk_rows[i] != batch.walk_rows[j])
          visit(batch.walk_rows[i], batch.walk_rows[j], std::abs(i - j));
      }
    }
  }
}

int place_of(std::uint64_t visit) {
  return static_cast<int>(static_cast<std::uint32_t>(visit));
}

/// A stable radix sort. With comparisons, the mispredicted branches would cost as much as the walks.
void sort_by_node(Index nodes, std::vector<std::uint64_t>& visits) {
  constexpr int kBits = 8;
  std::vector<std::uint64_t> sorted(visits.size());
  for (int shift = 0; (nodes - 1) >> shift > 0; shift += kBits, visits.swap(sorted)) {
    const auto digit = [=](std::uint64_t visit) { return visit >> (32 + shift) & ((1 << kBits) - 1); };
    std::array<std::int32_t, (1 << kBits) + 1> next{};
    for (const std::uint64_t visit : visits) ++next[digit(visit) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const std::uint64_t visit : visits) sorted[next[digit(visit)]++] = visit;
  }
}

/// Closes the gaps between the centres' lists. Each lies after its entry of `starts`, and ends with that of
/// `last`.
void pack_contexts(std::span<const std::int32_t> starts, std::span<const std::int32_t> last, Batch& batch) {
  std::vector<std::int32_t>& columns = batch.context_columns;
  std::vector<float>& weights = batch.context_weights;
  const std::size_t centres = starts.size() - 1;
  batch.context_offsets.assign(1, 0);
  for (std::size_t centre = 0; centre < centres; ++centre) {
    const std::int32_t to = batch.context_offsets.back();
    const std::int32_t count = last[centre] - starts[centre];
    std::copy_n(columns.begin() + starts[centre] + 1, count, columns.begin() + to);
    std::copy_n(weights.begin() + starts[centre] + 1, count, weights.begin() + to);
    batch.context_offsets.push_back(to + count);
  }
  columns.resize(batch.context_offsets.back());
  weights.resize(batch.context_offsets.back());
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
  std::vector<float> bias;
  bias.reserve(visits.walks_through.size());
  for (const std::int64_t through : visits.walks_through) {
    const double on_a_walk = std::max<double>(through, 0.5) / visits.walks;
    const double in_a_batch = 1 - std::pow(1 - on_a_walk, settings_.walks);
    bias.push_back(static_cast<float>(-settings_.correction * std::log(in_a_batch)));
  }
  bias_ = std::move(bias);
}

BatchSampler::BatchSampler(const Walks& walks, ArrayReader& file)
    : walks_(&walks), key_(file.take_one<RandomKey>()), bias_(file.take<float>()) {
  for (int* setting : {&settings_.walks, &settings_.window, &settings_.negatives, &settings_.pool})
    *setting = file.take_one<int>();
  settings_.distance_power = file.take_one<double>();
  settings_.pooled_types = file.take_copy<std::vector<TypeId>>();
  for (TypeId type = 0; type < walks.graph().types().size(); ++type) negatives_.emplace_back(file);
}

void BatchSampler::save(ArrayWriter& file) const {
  file.add_one(key_);
  file.add(bias_);
  // The other settings have gone into the tables.
  for (const int setting : {settings_.walks, settings_.window, settings_.negatives, settings_.pool})
    file.add_one(setting);
  file.add_one(settings_.distance_power);
  file.add(settings_.pooled_types);
  for (const AliasTable& table : negatives_) table.save(file);
}

void BatchSampler::sample_walks(Index step, Batch& batch) const {
  walks_->list(step * settings_.walks, settings_.walks, batch.walks);
  const std::vector<NodeId>& nodes = batch.walks.nodes;
  batch.visits.resize(nodes.size());
  for (std::size_t place = 0; place < nodes.size(); ++place)
    batch.visits[place] = std::uint64_t{static_cast<std::uint32_t>(nodes[place])} << 32 | place;
  sort_by_node(walks_->graph().types().nodes(), batch.visits);
  batch.nodes.clear();
  batch.walk_rows.resize(nodes.size());
  for (const std::uint64_t visit : batch.visits)
    batch.walk_rows[place_of(visit)] = batch.nodes.number(nodes[place_of(visit)]);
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

  list_contexts(batch);
}

/// Each node in turn joins the lists of the centres around it, so the lists come out sorted, with no sort.
void BatchSampler::list_contexts(Batch& batch) const {
  const int window = std::min(settings_.window, walks_->length());
  std::vector<float> weight_at(window + 1);
  for (int k = 1; k <= window; ++k) weight_at[k] = static_cast<float>(std::pow(k, -settings_.distance_power));
  double total = 0;
  for_each_pair(batch, window,
                [&](std::int32_t, std::int32_t, int distance) { total += weight_at[distance]; });
  for (float& weight : weight_at) weight = static_cast<float>(weight / total);

  // A centre has room for a whole window at each of its places, after one entry that matches no context.
  const std::vector<std::int32_t>& rows = batch.walk_rows;
  const std::size_t centres = batch.nodes.ids().size();
  std::vector<std::pair<int, int>> walk_around(rows.size());
  std::vector<std::int32_t> starts(centres + 1, 1);
  starts[0] = 0;
  for (Index walk = 0; walk < batch.walks.size(); ++walk) {
    const int begin = batch.walks.offsets[walk];
    const int end = batch.walks.offsets[walk + 1];
    for (int place = begin; place < end; ++place) {
      walk_around[place] = {begin, end};
      starts[rows[place] + 1] += std::min(place - begin, window) + std::min(end - 1 - place, window);
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t>& columns = batch.context_columns;
  std::vector<float>& weights = batch.context_weights;
  columns.assign(starts.back(), -1);
  weights.assign(starts.back(), 0);
  std::vector<std::int32_t> last = starts;

  for (auto first = batch.visits.begin(), after = first; first != batch.visits.end(); first = after) {
    const std::int32_t context = rows[place_of(*first)];
    after = std::find_if(first, batch.visits.end(),
                         [&](std::uint64_t visit) { return rows[place_of(visit)] != context; });
    const auto add = [&](std::int32_t centre, float weight) {
      if (centre == context) return;
      const std::int32_t at = last[centre] += columns[last[centre]] != context ? 1 : 0;
      columns[at] = context;
      weights[at] += weight;
    };
    for (int k = 1; k <= window; ++k) {
      for (auto visit = first; visit != after; ++visit) {
        const int place = place_of(*visit);
        if (place - k >= walk_around[place].first) add(rows[place - k], weight_at[k]);
        if (place + k < walk_around[place].second) add(rows[place + k], weight_at[k]);
      }
    }
  }

  pack_contexts(starts, last, batch);
}

}  // namespace carl
