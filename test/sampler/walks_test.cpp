#include <cmath>
#include <set>

#include "sampler/derived_paths.h"
#include "test/sampler/networks.h"
#include "test/support/catch.h"
#include "test/support/outcomes.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

TEST_CASE("alias tables draw by weight, and never a zero") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(RandomKey{seed});
    std::vector<float> weights(2 + random.below(40), 1);
    for (std::size_t i = 1; i < weights.size(); ++i)
      weights[i] = random.below(4) == 0 ? 0 : std::exp(4 * random.uniform());
    const AliasTable table(weights);
    std::vector<double> counts(weights.size());
    for (int i = 0; i < 30'000; ++i) ++counts[table.draw(random)];
    CHECK(follows(counts, {weights.begin(), weights.end()}));
  }
  CHECK(AliasTable(std::vector<float>{0, 0}).empty());
  CHECK_FALSE(follows({5400, 4600}, {1, 1}));
}

TEST_CASE("a random walk steps by edge weight, across relations and directions") {
  const SmallNetwork network;
  const Graph graph(network.types, network.relations);
  const Walks walks(graph, {random_route(graph)}, {.per_node = 1000}, {1});
  std::vector<double> after_paper(11);
  for (Index number = 0; number < walks.size(); ++number) {
    const auto nodes = walk(walks, number);
    for (std::size_t i = 1; i < nodes.size(); ++i) after_paper[nodes[i]] += nodes[i - 1] == 4 ? 1 : 0;
  }
  CHECK(follows(after_paper, {1, 2, 0, 0, 0, 3, 0, 0.5, 0, 4, 0}));
}

TEST_CASE("every node with an edge starts one walk a round") {
  const SmallNetwork network;
  const Graph graph(network.types, network.relations);
  const Walks walks(graph, {random_route(graph)}, {.per_node = 7}, {2});
  REQUIRE(walks.round_size() == 9);
  for (Index round = 0; round < 7; ++round) {
    std::set<int> starts;
    for (Index i = 0; i < 9; ++i) starts.insert(walk(walks, 9 * round + i).front());
    CHECK(starts == std::set<int>{0, 1, 2, 4, 5, 6, 7, 9, 10});
  }
  CHECK(walk(walks, 5) == walk(walks, 5 + walks.size()));
}

TEST_CASE("weighted starts make walks of two nodes a sample of the edges") {
  const SmallNetwork network;
  const Graph graph(network.types, network.relations);
  const Walks walks(graph, {random_route(graph)}, {.length = 2, .per_node = 5000, .start_power = 1}, {3});
  std::vector<double> starts(11);
  for (Index number = 0; number < walks.size(); ++number) ++starts[walk(walks, number).front()];
  CHECK(follows(starts, {1, 3, 6, 0, 10.5, 6, 5, 1.5, 0, 5, 1}));
}

TEST_CASE("meta-path walks keep to their cycle, use real edges and stop at dead ends") {
  const SmallNetwork network;
  const Graph graph(network.types, network.relations);
  const std::string cycle = GENERATE("AP", "APP", "APVP");
  MetaPath path;
  for (const char initial : cycle + "A") path.emplace_back(1, initial);
  const Walks walks(graph, {metapath_route(graph, path)}, {.length = 12, .per_node = 100}, {4});

  std::string endless;
  while (endless.size() < 20) endless += cycle;
  bool any_short = false;
  for (Index number = 0; number < walks.size(); ++number) {
    const auto nodes = walk(walks, number);
    REQUIRE(nodes.size() >= 2);
    std::string kinds;
    for (const NodeId node : nodes) kinds += "APV"[network.types.type_of(node)];
    REQUIRE_THAT(endless, Contains(kinds));
    for (std::size_t i = 1; i < nodes.size(); ++i) REQUIRE(graph.linked(nodes[i - 1], nodes[i]));
    if (nodes.size() < 12) REQUIRE((nodes.back() == 6 || nodes.back() == 7));
    any_short |= nodes.size() < 12;
  }
  CHECK(any_short == (cycle != "AP"));
}

TEST_CASE("no walk over a random sparse network invents an edge") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(RandomKey{seed});
    NodeTypes types;
    for (const char* name : {"a", "b", "c"}) types.add(name, 1 + random.below(12));
    std::vector<Relation> relations{
        {"ab", 0, 1, {}}, {"bb", 1, 1, {}}, {"cb", 2, 1, {}}, {"ab_too", 0, 1, {}}};
    std::set<std::pair<NodeId, NodeId>> edges;
    for (Relation& relation : relations) {
      for (std::uint32_t i = 0, count = 1 + random.below(8); i < count; ++i) {
        const Edge edge{static_cast<Row>(random.below(types.count(relation.from))),
                        static_cast<Row>(random.below(types.count(relation.to))), 0.1F + random.uniform()};
        relation.edges.push_back(edge);
        edges.insert(std::minmax(types.node(relation.from, edge.from), types.node(relation.to, edge.to)));
      }
    }
    const Graph graph(types, relations);
    const Walks walks(graph,
                      {random_route(graph, {2}), metapath_route(graph, {"a", "b", "b", "c", "b", "a"})},
                      {.q = 0.5}, {seed});
    for (Index number = 0; number < walks.size(); ++number) {
      const auto nodes = walk(walks, number);
      for (std::size_t i = 1; i < nodes.size(); ++i)
        REQUIRE(edges.contains(std::minmax(nodes[i - 1], nodes[i])));
    }
  }
}

TEST_CASE("node2vec's p and q bias the second step") {
  NodeTypes types;
  types.add("node", 4);  // a triangle 0 1 2, and 3 hanging from 1
  const Graph graph(types, {{"link", 0, 0, {edge_of(0, 1), edge_of(1, 2), edge_of(2, 0), edge_of(1, 3)}}});
  const Walks walks(graph, {random_route(graph)}, {.per_node = 1000, .p = 4, .q = 0.5}, {5});
  std::vector<double> next(4);
  for (Index number = 0; number < walks.size(); ++number) {
    const auto nodes = walk(walks, number);
    for (std::size_t i = 2; i < nodes.size(); ++i)
      next[nodes[i]] += nodes[i - 2] == 0 && nodes[i - 1] == 1 ? 1 : 0;
  }
  CHECK(follows(next, {0.25, 0, 1, 2}));
}

TEST_CASE("a meta-path that cannot be followed is an error that names the step") {
  SmallNetwork network;
  network.relations[1].edges.clear();
  network.types.add("affiliation", 1);
  const Graph graph(network.types, network.relations);
  const auto error = [&](const MetaPath& path) { return input_error([&] { metapath_route(graph, path); }); };
  CHECK_THAT(error({"author", "P", "P", "author"}), Contains("step 2 goes from paper to paper"));
  CHECK_THAT(error({"P", "V"}), Contains("cycle"));
  CHECK_THAT(error({"P", "X", "P"}), Contains("no node type 'X'"));
  CHECK_THAT(error({"A", "P", "A"}), Contains("could be 'author' or 'affiliation'"));
}

TEST_CASE("a meta-path keeps to the relation and the direction that it names") {
  NodeTypes types;
  types.add("user", 4);
  types.add("item", 2);
  const Graph graph(types, {{"follows", 0, 0, {edge_of(0, 1), edge_of(2, 0)}},
                            {"blocks", 0, 0, {edge_of(0, 3)}},
                            {"item", 0, 1, {edge_of(0, 0)}},
                            {"sold", 1, 0, {edge_of(1, 0)}}});
  using Nodes = std::set<int>;
  const auto after_first_user = [&](const MetaPath& path) {
    const Walks walks(graph, {metapath_route(graph, path)}, {.length = 2, .per_node = 100}, {6});
    Nodes next;
    for (Index number = 0; number < walks.size(); ++number) {
      if (const auto nodes = walk(walks, number); nodes[0] == 0) next.insert(nodes[1]);
    }
    return next;
  };
  CHECK(after_first_user({"user", "user"}) == Nodes{1, 2, 3});
  CHECK(after_first_user({"user", "follows>", "user"}) == Nodes{1});
  CHECK(after_first_user({"user", "<Follows", "user"}) == Nodes{2});
  CHECK(after_first_user({"user", "follows", "user"}) == Nodes{1, 2});
  CHECK(after_first_user({"user", "item", "user"}) == Nodes{4, 5});
  CHECK(after_first_user({"user", "<item>", "item", "user"}) == Nodes{4});
  CHECK(after_first_user({"U", "<sold", "I", "U"}) == Nodes{5});

  const auto error = [&](const MetaPath& path) { return input_error([&] { metapath_route(graph, path); }); };
  CHECK(
      error({"user", "sold>", "item", "user"}) ==
      "meta-path [user, sold>, item, user]: step 1 goes from user to item, and the network has no such edge; "
      "it has item>, <sold");
  CHECK_THAT(error({"follows", "user", "user"}), Contains("must stand between two types"));
  CHECK_THAT(error({"user", "follows", "blocks", "user"}), Contains("must stand between two types"));
  CHECK_THAT(error({"user", "<", "user"}), Contains("no node type '<'"));
}

TEST_CASE("the meta-paths that are derived from a bibliography's shape are the paper's") {
  const SmallNetwork network;
  CHECK(derive_metapaths(Graph(network.types, network.relations)) ==
        std::vector<MetaPath>{{"paper", "author", "paper"},
                              {"author", "paper", "venue", "paper", "author"},
                              {"author", "paper", "paper", "author"}});
}

TEST_CASE("derived meta-paths walk every relation of any schema, both ways") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(RandomKey{seed});
    NodeTypes types;
    for (const char* name : {"a", "b", "c", "d"}) types.add(name, 3);
    std::vector<Relation> relations;
    std::set<std::pair<std::string, bool>> unwalked;
    for (const char* name : {"a", "r", "s", "t", "u"}) {
      Relation& relation = relations.emplace_back(
          Relation{name, static_cast<TypeId>(random.below(4)), static_cast<TypeId>(random.below(4)), {}});
      for (std::uint32_t count = random.below(6); count > 0; --count) {
        relation.edges.push_back({static_cast<Row>(random.below(3)), static_cast<Row>(random.below(3))});
        unwalked.insert({{name, false}, {name, true}});
      }
    }
    const Graph graph(types, relations);
    for (const MetaPath& path : derive_metapaths(graph)) {
      for (const Route::State& state : metapath_route(graph, path).states) {
        for (const Route::Move& move : state.moves)
          unwalked.erase({move.edges->relation(), move.edges->reversed()});
      }
    }
    CHECK(unwalked.empty());
  }
}

TEST_CASE("more nodes than the limit are refused") {
  NodeTypes types;
  types.add("many", kMaxNodes);
  CHECK_THAT(input_error([&] { types.add("more", 1); }), Contains("2000000000 nodes at most"));
}
