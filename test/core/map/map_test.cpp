#include <cmath>
#include <numeric>
#include <set>

#include "core/map/groups.h"
#include "core/map/layout.h"
#include "core/map/map_page.h"
#include "core/map/repulsion.h"
#include "core/model/node_facts.h"
#include "core/model/vector_math.h"
#include "core/topics/find_topics.h"
#include "test/core/map/planted.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

Map map_of(const Model& model, const std::vector<TypeId>& types = {kAuthor, kPaper, kVenue},
           const MapSettings& settings = {}, int threads = 1) {
  Reporter quiet;
  return make_map({*cpu(threads), threads, quiet}, model, find_topics(model, threads), types, settings);
}

int subject_of(const Model& model, NodeId node) {
  return (node - model.types.first(model.types.type_of(node))) % kSubjects;
}

std::vector<Position> random_positions(Index count, float spread) {
  Random random({3});
  std::vector<Position> positions(count);
  for (Position& position : positions) position = Position{random.uniform(), random.uniform()} * spread;
  return positions;
}

}  // namespace

TEST_CASE("repulsion is close to the sum over all pairs") {
  const Index count = GENERATE(2, 16, 17, 33, 700);
  const float spread = GENERATE(1.0F, 100.0F);
  CAPTURE(count, spread);
  const std::vector<Position> positions = random_positions(count, spread);
  std::vector<Position> exact(count);
  double total = -static_cast<double>(count);
  for (Index i = 0; i < count; ++i) {
    for (const Position other : positions) {
      const float q = 1 / (1 + (positions[i] - other).squared());
      exact[i] += (positions[i] - other) * (q * q);
      total += q;
    }
  }
  const std::vector<Position> pushes = repulsion(positions, 1);
  double error = 0;
  double size = 0;
  for (Index i = 0; i < count; ++i) {
    error += (pushes[i] * total - exact[i]).squared();
    size += exact[i].squared();
  }
  CHECK(std::sqrt(error / size) < 0.1);
}

TEST_CASE("the measure of a layout counts shared neighbours") {
  // Two distant rows of 11 points. Each point names the other 10 of its row, or of the points of its parity.
  std::vector<Position> positions;
  Neighbours by_row;
  Neighbours by_parity;
  for (Point point = 0; point < 22; ++point) {
    positions.push_back({static_cast<float>(point), point < 11 ? 0.0F : 100.0F});
    for (Point other = 0; other < 22; ++other) {
      if (other != point && other / 11 == point / 11) by_row.values.push_back({other});
      if (other != point && other % 2 == point % 2) by_parity.values.push_back({other});
    }
    by_row.end_list();
    by_parity.end_list();
  }
  CHECK(kept_neighbours(by_row, positions, {0, 22}) == 1);
  CHECK(kept_neighbours(by_parity, positions, {0, 22}) == Approx((12 * 5 + 10 * 4) / 220.0));
}

TEST_CASE("planted subjects become the topics, whatever a node's type and activity") {
  const Model model = planted_model(400);
  const Map map = map_of(model);
  REQUIRE(map.nodes.size() == 604);
  CHECK(map.lead == kPaper);
  REQUIRE(map.topics.broad_count() == kSubjects);
  CHECK(map.quality->map > 0.4);
  CHECK(map.quality->map > 1.5 * map.quality->principal);

  std::set<std::pair<int, std::string>> labelled;
  Index beside_own_subject = 0;
  Index authors_beside_papers = 0;
  for (Point point = 0; point < 604; ++point) {
    labelled.emplace(subject_of(model, map.nodes[point]),
                     map.labels[map.topics.broad(map.subtopics[point])].at(0));
    const auto distance = [&](Point other) {
      return (map.positions[other] - map.positions[point]).squared();
    };
    std::vector<Point> nearest(604);
    std::iota(nearest.begin(), nearest.end(), 0);
    std::ranges::sort(nearest, {}, distance);
    nearest.resize(11);
    const auto shares_subject = [&](Point other) {
      return subject_of(model, map.nodes[other]) == subject_of(model, map.nodes[point]);
    };
    const auto is_paper = [&](Point other) { return map.ranges[kPaper].holds(other); };
    beside_own_subject += std::ranges::all_of(nearest, shares_subject) ? 1 : 0;
    authors_beside_papers +=
        map.ranges[kAuthor].holds(point) && std::ranges::any_of(nearest, is_paper) ? 1 : 0;
  }
  CHECK(beside_own_subject == 604);
  CHECK(authors_beside_papers > 180);  // of 200
  CHECK(labelled.size() == kSubjects);
  for (const auto& [subject, label] : labelled) CHECK(label == kPlantedPhrases[subject]);
}

TEST_CASE("a map depends on the seed, and not on the threads") {
  const Model model = planted_model(800);
  const auto page = [&](Index seed, int threads) {
    return map_data(model, map_of(model, {kAuthor, kPaper}, {1100, seed}, threads), "");
  };
  const std::string first = page(0, 1);
  CHECK((page(0, 3) == first));
  CHECK((page(1, 1) != first));
}

TEST_CASE("listed neighbours are those of a search in each type") {
  const Model model = planted_model(40);
  const Map map = map_of(model);
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    const auto similarity = [&](NodeId other) {
      return cosine(model.vectors.row(node), model.vectors.row(other));
    };
    std::vector<NodeId> expected;
    for (const PointRange range : map.ranges) {
      std::vector<NodeId> others(range.count);
      std::iota(others.begin(), others.end(), map.nodes[range.first]);
      std::erase(others, node);
      std::ranges::sort(others, std::greater{}, similarity);
      expected.insert(expected.end(), others.begin(),
                      others.begin() + std::min<Index>(5, std::ssize(others)));
    }
    std::vector<NodeId> listed;
    for (const Neighbour& neighbour : map.nearest[node]) listed.push_back(map.nodes[neighbour.point]);
    CHECK(listed == expected);
    CHECK(map.nearest[node][0].cosine == Approx(similarity(expected[0])));
  }
}

TEST_CASE("a sample favours new and well-linked nodes, and says so") {
  Model model = planted_model(400);
  for (Row row{}; row < 20; ++row)
    model.relations[0].edges.own().insert(model.relations[0].edges.end(), 200, edge_of(0, row));
  const auto count = [&](int first, int end) {
    const Map map = map_of(model, {kPaper}, {60});
    CHECK(map.nodes.size() == 60);
    CHECK_THAT(remarks_on(model, map).at(0), Contains("a sample of 60 of 400 nodes"));
    return std::ranges::count_if(map.nodes,
                                 [&](NodeId node) { return node >= 200 + first && node < 200 + end; });
  };
  model.nodes[kPaper].added = 10;
  CHECK(count(390, 400) == 10);
  CHECK(count(0, 20) >= 18);
  model.nodes[kPaper].added = 100;
  CHECK(count(300, 400) >= 30);
  CHECK(count(0, 20) >= 15);
}

TEST_CASE("a few points, equal vectors and zero vectors all give a map") {
  Model model = planted_model(200);
  const Index kept = GENERATE(0, 1, 2, 3, 17, 304);
  const bool equal = GENERATE(false, true);
  CAPTURE(kept, equal);
  if (equal) std::ranges::fill(model.vectors.own().values, 1);
  std::fill(model.vectors.own().values.begin() + kept * model.vectors.cols(),
            model.vectors.own().values.end(), 0);
  const Map map = map_of(model);
  CHECK(map.blank == 304 - kept);
  std::set<std::pair<float, float>> places;
  for (const Position position : map.positions) {
    if (std::isfinite(position.squared())) places.emplace(position.x, position.y);
  }
  CHECK(std::ssize(places) == kept);
  CHECK(std::ranges::count(map.labels, Label{}) == 0);
  CHECK((map_data(model, map, "").find("their vector is zero") != std::string::npos) == (kept < 304));
}

TEST_CASE("labels come from neighbours' titles, then from word vectors, then from a node") {
  Model model = planted_model(200);
  const auto label_of_first = [&](TypeId type) {
    const Map map = map_of(model, {type});
    return map.labels[map.topics.broad(map.subtopics[0])].at(0);
  };
  CHECK(label_of_first(kAuthor) == "black holes");

  std::ranges::fill(model.nodes[kPaper].names, "");
  model.relations[0].edges.push_back(edge_of(0, 8));
  CHECK(label_of_first(kPaper) == "paper 8");

  model.config.text.encoder = TextEncoder::bag;
  model.vocabulary = {{"zero", "one", "two", "three"}, {1, 1, 1, 1}};
  model.encoder.words = HostMatrix::zeros(kSubjects, model.vectors.cols());
  for (Index word = 0; word < kSubjects; ++word) model.encoder.words.row(word)[word] = 1;
  CHECK(label_of_first(kPaper) == "zero");
}

TEST_CASE("years and groups go by a node's edges where it has none of its own") {
  Model model = planted_model(8);  // author a wrote the papers a and a + 4
  model.relations[1].edges = {edge_of(0, 2), edge_of(4, 1), edge_of(4, 3, 2), edge_of(1, 1)};
  model.relations[0].edges.push_back(edge_of(0, 4));
  CHECK(grouping_types(model) == std::vector{kVenue});
  CHECK(groups_of(model, kVenue) == std::vector{3, 1, -1, -1, 2, 1, -1, -1, 3, -1, -1, -1, 0, 1, 2, 3});
  const std::vector<NodeHistory> histories = node_histories(model);
  CHECK(histories[0].last_year() == 1995);
  CHECK(histories[4].last_year() == 1990);
  CHECK_FALSE(histories[12].last_year());
}

TEST_CASE("neighbours are exact among few points, and nearly so among many") {
  const Point count = GENERATE(300, 3 * kMostForExactSearch);
  constexpr Index kNeighbours = 10;
  constexpr Point kOthers = 100;
  Random random(RandomKey{4});
  HostMatrix unit = HostMatrix::zeros(kOthers + count, 12);
  for (float& value : unit.values) value = random.uniform() - 0.5F;
  for (Index row = 0; row < unit.rows; ++row) set_length(unit.row(row));
  Reporter quiet;
  const Neighbours found = nearest_points({*cpu(2), 2, quiet}, unit, {kOthers, count}, kNeighbours);

  Index same = 0;
  for (Point point = 0; point < 2 * kOthers; ++point) {
    std::vector<std::pair<double, Point>> all;
    for (Point other = kOthers; other < unit.rows; ++other) {
      if (other != point) all.emplace_back(cosine(unit.row(point), unit.row(other)), other);
    }
    std::ranges::partial_sort(all, all.begin() + kNeighbours, std::greater{});
    REQUIRE(found[point].size() == kNeighbours);
    for (Index i = 0; i < kNeighbours; ++i)
      same += std::ranges::count(found[point], all[i].second, &Neighbour::point);
  }
  CHECK(same >= (count <= kMostForExactSearch ? 1 : 0.97) * 2 * kOthers * kNeighbours);
}
