#include "sampler/batch.h"

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "sampler/stream.h"
#include "test/sampler/networks.h"
#include "test/support/catch.h"
#include "test/support/outcomes.h"

using namespace carl;
using namespace carl::test;

namespace {

struct Fixture : SmallNetwork {
  Graph graph{types, relations};
  Walks walks{graph, {random_route(graph)}, {.length = 9, .per_node = 50}, {7}};
  Visits visits = count_visits(walks, 3);

  /// The weight of every centre and context in a batch, straight from the definition.
  [[nodiscard]] std::map<std::pair<NodeId, NodeId>, double> pairs(Index step,
                                                                  const BatchSettings& settings) const {
    std::map<std::pair<NodeId, NodeId>, double> weights;
    for (int w = 0; w < settings.walks; ++w) {
      const auto nodes = walk(walks, step * settings.walks + w);
      for (int i = 0; i < std::ssize(nodes); ++i) {
        for (int j = 0; j < std::ssize(nodes); ++j) {
          if (std::abs(i - j) <= settings.window && nodes[i] != nodes[j])
            weights[{nodes[i], nodes[j]}] += std::pow(std::abs(i - j), -settings.distance_power);
        }
      }
    }
    return weights;
  }
};

}  // namespace

TEST_CASE_METHOD(Fixture, "the first pass counts every place on the walks") {
  std::vector<std::int64_t> places(11);
  std::vector<std::int64_t> through(11);
  for (Index number = 0; number < walks.size(); ++number) {
    const auto nodes = walk(walks, number);
    for (const NodeId node : nodes) ++places[node];
    for (const NodeId node : std::set(nodes.begin(), nodes.end())) ++through[node];
  }
  CHECK(visits.places == places);
  CHECK(visits.walks_through == through);
}

TEST_CASE_METHOD(Fixture, "a walk is the same beside any others") {
  const Walks biased(graph, {random_route(graph)}, {.length = 9, .per_node = 50, .p = 4, .q = 0.5}, {7});
  for (const Walks* const kind : {&std::as_const(walks), &biased}) {
    WalkList list;
    kind->list(kind->size() - 70, 150, list);
    REQUIRE(list.size() == 150);
    for (Index i = 0; i < 150; ++i) CHECK(std::ranges::equal(list[i], walk(*kind, kind->size() - 70 + i)));
  }
}

TEST_CASE_METHOD(Fixture, "triplets hold each pair in the window, with negatives of the context's type") {
  const BatchSettings settings{.walks = 3, .window = 2, .negatives = 2};
  Batch batch;
  BatchSampler(walks, visits, settings, {1}).sample_triplets(5, batch);
  const std::vector<NodeId>& nodes = batch.nodes.ids();
  CHECK(std::set(nodes.begin(), nodes.end()).size() == nodes.size());
  std::map<std::pair<NodeId, NodeId>, double> seen;
  for (std::size_t i = 0; i < batch.triplets.size(); i += 3) {
    seen[{nodes[batch.triplets[i]], nodes[batch.triplets[i + 1]]}] += 0.5;
    CHECK(types.type_of(nodes[batch.triplets[i + 2]]) == types.type_of(nodes[batch.triplets[i + 1]]));
  }
  CHECK(seen == pairs(5, settings));
}

TEST_CASE_METHOD(Fixture, "negatives follow frequency^0.75 within their type") {
  const int pool = GENERATE(0, 2);
  const BatchSampler sampler(walks, visits, {.walks = 2, .pool = pool, .pooled_types = {1}}, {2});
  std::vector<std::vector<double>> counts(3, std::vector<double>(11));
  Batch batch;
  for (Index step = 0; step < 20'000; ++step) {
    sampler.sample_triplets(step, batch);
    // Draws from one pool are not independent, so a batch gives one of each type.
    std::vector<std::set<NodeId>> drawn(3);
    for (std::size_t i = 2; i < batch.triplets.size(); i += 3) {
      const NodeId negative = batch.nodes.ids()[batch.triplets[i]];
      const TypeId type = types.type_of(negative);
      counts[type][negative] += drawn[type].empty() ? 1 : 0;
      drawn[type].insert(negative);
    }
    if (pool > 0) REQUIRE(std::ssize(drawn[1]) <= pool);
  }
  for (TypeId type = 0; type < 3; ++type) {
    std::vector<double> weights(11);
    std::vector<double> unflattened(11);
    for (NodeId node = types.first(type); node < types.end(type); ++node) {
      weights[node] = std::pow(visits.places[node], 0.75);
      unflattened[node] = visits.places[node];
    }
    CHECK(follows(counts[type], weights));
    CHECK_FALSE(follows(counts[type], unflattened));
  }
}

TEST_CASE_METHOD(Fixture, "contexts are weighted by distance, and logits corrected for frequency") {
  const BatchSettings settings{.walks = 3, .window = 4, .distance_power = 1, .correction = 0.75};
  Batch batch;
  BatchSampler(walks, visits, settings, {3}).sample_contexts(2, batch);
  const std::vector<NodeId>& nodes = batch.nodes.ids();
  auto expected = pairs(2, settings);
  double total = 0;
  for (const auto& [pair, weight] : expected) total += weight;

  REQUIRE(batch.context_columns.size() == expected.size());
  for (int row = 0; row < std::ssize(nodes); ++row) {
    const TypeId type = types.type_of(nodes[row]);
    CHECK((batch.type_offsets[type] <= row && row < batch.type_offsets[type + 1]));
    const double absent =
        std::pow(1 - static_cast<double>(visits.walks_through[nodes[row]]) / visits.walks, 3);
    CHECK(batch.bias[row] == Approx(-0.75 * std::log(1 - absent)));
    for (int i = batch.context_offsets[row]; i < batch.context_offsets[row + 1]; ++i) {
      CHECK(batch.context_weights[i] ==
            Approx(expected[{nodes[row], nodes[batch.context_columns[i]]}] / total));
      if (i > batch.context_offsets[row]) CHECK(batch.context_columns[i] > batch.context_columns[i - 1]);
    }
  }
}

TEST_CASE("a renumbering agrees with a map") {
  Renumbering<std::int32_t> numbering;
  Random random(RandomKey{4});
  for (const std::uint32_t range : {3000U, 50U, 2'000'000'000U}) {
    numbering.clear();
    std::map<std::int32_t, std::int32_t> expected;
    for (int i = 0; i < 5000; ++i) {
      const auto id = static_cast<std::int32_t>(random.below(range));
      REQUIRE(numbering.number(id) == expected.try_emplace(id, expected.size()).first->second);
    }
    CHECK(numbering.ids().size() == expected.size());
  }
}

TEST_CASE("a stream serves batches in order and leaves the slots in use alone") {
  const StreamSettings settings{GENERATE(1, 4), GENERATE(false, true)};
  std::vector<Index> slots(settings.slots());
  Stream stream(settings, 10, 3000, [&](Index number, int slot) { slots[slot] = number; });
  int previous = -1;
  for (Index number = 10; number < 2000; ++number) {  // it is destroyed with batches left
    const int slot = stream.next();
    std::this_thread::yield();
    REQUIRE(slots[slot] == number);
    if (settings.background && previous >= 0) REQUIRE(slots[previous] == number - 1);
    previous = slot;
  }
}

TEST_CASE("a sampler's exception reaches the consumer") {
  Stream stream({3, GENERATE(false, true)}, 0, 100, [](Index number, int) {
    if (number == 20) throw std::runtime_error("twenty");
  });
  const auto drain = [&] {
    for (int i = 0; i <= 20; ++i) stream.next();
  };
  CHECK_THROWS_WITH(drain(), "twenty");
}
