// The spectral embedding and the pull of hubs, on synthetic networks with planted fields.
#include <Eigen/Dense>
#include <utility>
#include <valarray>

#include "core/finish/hub_pull.h"
#include "core/finish/propagation.h"
#include "core/model/vector_math.h"
#include "core/new_nodes/infer.h"
#include "core/train/train.h"
#include "test/kernels/harness.h"
#include "test/support/catch.h"
#include "test/support/support.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

constexpr int kFields = 3;
constexpr int kPapers = 900;
constexpr int kAuthors = 600;
constexpr int kVenues = 6;

/// A node's field is its row modulo kFields. Of 100 edges, so many lead into any field.
Network planted(int stray_authors, int stray_venues, Random& random) {
  Network network;
  for (const auto& [name, count] : {std::pair("author", kAuthors), {"paper", kPapers}, {"venue", kVenues}}) {
    network.types.add(name, count);
    NodeSet& nodes = network.nodes.emplace_back();
    for (int row = 0; row < count; ++row) nodes.ids.push_back(std::to_string(row));
    nodes.names = nodes.ids;
    nodes.times.assign(count, kNoTime);
    for (int row = 0; row < count; ++row) network.corpus.texts.end_list();
  }
  network.relations = {{"writes", kAuthor, kPaper}, {"appears_in", kPaper, kVenue}};
  for (int paper = 0; paper < kPapers; ++paper) {
    // Each slot has nodes of its own, so that no edge comes twice.
    const auto draw = [&](int count, int slot, int slots, int stray) {
      const Index field = std::cmp_less(random.below(100), stray) ? random.below(kFields) : paper % kFields;
      return (random.below(count / kFields / slots) * slots + slot) * kFields + field;
    };
    for (int slot = 0; slot < 2; ++slot) {
      network.relations[0].edges.push_back(edge_of(draw(kAuthors, slot, 2, stray_authors), paper));
      if (paper % 10 != 0 && random.below(3) > 0)
        network.relations[1].edges.push_back(
            edge_of(paper, draw(kVenues, slot, 2, stray_venues), 1.0F + slot));
    }
  }
  return network;
}

/// With random unit vectors, which lean towards one axis for each field.
Model model_of(Network network, float lean, Random& random) {
  Model model;
  static_cast<Topology&>(model) = std::move(network);
  model.config = load_config({"", "fast", {}});
  model.hubs = {kVenue};
  model.vectors = HostMatrix::zeros(model.types.nodes(), 24);
  for (NodeId node{}; node < model.types.nodes(); ++node) {
    for (float& value : model.vectors.own().row(node)) value = 2 * random.uniform() - 1;
    model.vectors.own().row(node)[model.types.row_of(node) % kFields] += lean;
    set_length(model.vectors.own().row(node));
  }
  return model;
}

/// The mean cosine of two papers of one field, less that of two papers of different ones.
double separation(const HostMatrix& vectors) {
  double sum = 0;
  for (Index node = kAuthors; node + kFields < kAuthors + kPapers; ++node)
    sum += cosine(vectors.row(node), vectors.row(node + kFields)) -
           cosine(vectors.row(node), vectors.row(node + 1));
  return sum / (kPapers - kFields);
}

HostMatrix pulled(Model model) {
  Reporter quiet;
  pull_towards_hubs({*cpu(), 2, quiet}, model);
  return model.vectors.all();
}

using Wide = std::valarray<double>;

/// The matrix F of docs/method/method.md.
Eigen::MatrixXd plain_projection(const std::vector<Wide>& venues, const Wide& sizes) {
  const auto dim = static_cast<Index>(venues[0].size());
  Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(dim, dim);
  for (int venue = 0; venue < kVenues; ++venue) {
    const Eigen::Map<const Eigen::VectorXd> direction(&venues[venue][0], dim);
    scatter += sizes[venue] * direction * direction.transpose();
  }
  scatter /= scatter.operatorNorm();
  const Eigen::MatrixXd square = scatter * scatter;
  return square * (square + 0.15 * 0.15 * Eigen::MatrixXd::Identity(dim, dim)).inverse();
}

/// How alike the hubs of one author's papers are.
double plain_strength(const std::vector<std::vector<Row>>& papers,
                      const std::vector<std::vector<Row>>& members, const std::vector<Wide>& hubs,
                      const Wide& weights) {
  double shared = 0, whole = 0, chance = 0;
  for (int author = 0; author < kAuthors; ++author) {
    for (const Row a : members[author]) {
      for (const Row b : members[author]) {
        if (a == b) continue;
        shared += (hubs[a] * hubs[b]).sum() / papers[author].size();
        whole += (hubs[a] * hubs[a]).sum() / papers[author].size();
        chance += 0.5 / papers[author].size() /
                  std::count_if(std::begin(weights), std::end(weights), [](double sum) { return sum > 0; });
      }
    }
  }
  return std::pow(shared / whole * chance / (chance + 0.01), 2) /
         3;  // a paper has two edges besides its venues
}

/// docs/method/method.md's formulas in double precision, with every pair of peers in place of a sample.
std::vector<double> plain_pull(const Model& model, double paper_gain, double author_gain) {
  const Wide zero(model.vectors.cols());
  std::vector<Wide> own(model.types.nodes(), zero), venues(kVenues, zero), hubs(kPapers, zero);
  for (Index node = 0; node < model.types.nodes(); ++node)
    std::ranges::copy(model.vectors.row(node), std::begin(own[node]));
  Wide centre = zero, sizes(kVenues), weights(kPapers);
  const auto edges = static_cast<double>(model.relations[1].edges.size());
  for (const Edge& edge : model.relations[1].edges) centre += own[kAuthors + edge.from] / edges;
  for (const Edge& edge : model.relations[1].edges) {
    venues[edge.to] += own[kAuthors + edge.from] - centre;
    ++sizes[edge.to];
    weights[edge.from] += edge.weight;
  }
  double mean_square = 0;
  for (int venue = 0; venue < kVenues; ++venue) {
    venues[venue] /= sizes[venue] + 10;
    mean_square += (venues[venue] * venues[venue]).sum() * sizes[venue] / sizes.sum();
  }
  for (const Edge& edge : model.relations[1].edges)
    hubs[edge.from] += venues[edge.to] * (edge.weight / weights[edge.from] / std::sqrt(mean_square));

  std::vector<std::vector<Row>> papers(kAuthors), members(kAuthors);
  for (const Edge& edge : model.relations[0].edges) {
    papers[edge.from].push_back(edge.to);
    if (weights[edge.to] > 0) members[edge.from].push_back(edge.to);
  }
  const double strength = plain_strength(papers, members, hubs, weights);
  const Eigen::MatrixXd projection = plain_projection(venues, sizes);
  for (int node = 0; node < kAuthors + kPapers && !model.has_any_content(); ++node) {
    if (node < kAuthors ? members[node].empty() : weights[node - kAuthors] == 0) continue;
    Eigen::Map<Eigen::VectorXd> vector(&own[node][0], model.vectors.cols());
    vector -=
        (std::min(1.0, 2 * paper_gain * strength / std::sqrt(mean_square)) * projection * vector).eval();
  }
  for (int paper = 0; paper < kPapers; ++paper) own[kAuthors + paper] += paper_gain * strength * hubs[paper];
  for (int author = 0; author < kAuthors; ++author) {
    for (const Row paper : members[author])
      own[author] += author_gain * strength / members[author].size() * hubs[paper];
  }
  std::vector<double> values;
  for (const Wide& vector : own) {
    for (const double value : vector) values.push_back(value / std::sqrt((vector * vector).sum()));
  }
  return values;
}

}  // namespace

TEST_CASE("the pull of hubs gives the vectors of a plain reference") {
  const bool text = GENERATE(false, true);
  Random random(RandomKey{GENERATE(1U, 2U)});
  Model model = model_of(planted(10, 10, random), 1, random);
  if (text) model.text_types = {kPaper};
  check_close(pulled(model).values, text ? plain_pull(model, 1.5, 8) : plain_pull(model, 25, 25), {1e-2, 0});
}

TEST_CASE("hubs move the vectors only as far as linked nodes agree on them") {
  Random random(RandomKey{GENERATE(1U, 2U, 3U)});
  const Model telling = model_of(planted(5, 0, random), 1, random);
  CHECK(separation(pulled(telling)) > separation(telling.vectors.all()) + 0.5);
  const Model idle = model_of(planted(5, 100, random), 1, random);
  check_close(pulled(idle).values, idle.vectors.all().values, {0.05, 0});
}

TEST_CASE("hubs that all have the same members move nothing") {
  Random random(RandomKey{1});
  Model model = model_of(planted(5, 0, random), 1, random);
  const int venues = GENERATE(1, 2);
  model.relations[1].edges.clear();
  for (int i = 0; i < kPapers * venues; ++i)
    model.relations[1].edges.push_back(edge_of(i / venues, i % venues));
  check_close(pulled(model).values, model.vectors.all().values);
}

TEST_CASE("the spectral embedding leaves a star as it is") {
  Random random(RandomKey{1});
  Model model = model_of(planted(0, 0, random), 0, random);
  model.relations[0].edges.clear();
  for (int paper = 0; paper < kPapers; ++paper) model.relations[0].edges.push_back(edge_of(0, paper));
  const Graph graph(model.types, {model.relations[0]});
  propagate(graph, 6, 1, model.vectors.own());
  const HostMatrix before = model.vectors.all();
  add_spectral_embedding(model, graph, 2, 1, model.vectors.own());
  for (int paper = 0; paper < kPapers; paper += 100)
    CHECK(cosine(model.vectors.row(kAuthors + paper), before.row(kAuthors + paper)) > 0.95);
}

TEST_CASE(
    "the spectral embedding finds the fields from a random start, without hubs and on any number of "
    "threads") {
  Random random(RandomKey{GENERATE(1U, 2U, 3U)});
  Model model = model_of(planted(3, 100, random), 0, random);
  const HostMatrix layout =
      spectral_embedding(model, Graph(model.types, model.relations), model.vectors.all(), 1);
  CHECK(std::abs(separation(model.vectors.all())) < 0.05);
  CHECK(separation(layout) > 0.4);
  model.relations.pop_back();
  CHECK(spectral_embedding(model, Graph(model.types, model.relations), model.vectors.all(), 3) == layout);
}

TEST_CASE("the spectral embedding of a network with nothing to tell apart is finite") {
  Random random(RandomKey{1});
  Model model = model_of(planted(0, 0, random), 0, random);
  std::vector<Edge>& edges = model.relations[0].edges.own();
  edges.resize(GENERATE(0, 1, 50));
  for (int paper = 0; Edge& edge : edges) edge = edge_of(0, paper++);
  const HostMatrix layout =
      spectral_embedding(model, Graph(model.types, model.relations), model.vectors.all(), 1);
  CHECK(std::ranges::all_of(layout.values, [](float value) { return std::abs(value) <= 1; }));
}

TEST_CASE("each step for a network without content tells its fields further apart") {
  const auto trained = [](const Strings& settings) {
    Random random(RandomKey{1});
    Reporter quiet;
    Config config = load_config({"", "default", settings});
    config.model.dim = 32;
    config.ranking.weights = RankingWeights::none;
    const Model model = train({*cpu(), 2, quiet}, make_training_data(config, planted(10, 10, random), quiet));
    CHECK(model.activity_prior() == 0);  // it has no times
    return separation(model.vectors.all());
  };
  const double plain = trained({"finish.hub_pull=0", "finish.broaden=0"});
  const double broadened = trained({"finish.hub_pull=0", "finish.broaden=3.5"});
  CHECK(broadened > plain + 0.05);
  CHECK(trained({"finish.hub_pull=1", "finish.broaden=3.5"}) > broadened + 0.05);
}

TEST_CASE("a network without content starts with its linked nodes close together") {
  const auto mean_cosine = [](const std::string& warm_start) {
    Random random(RandomKey{1});
    Reporter quiet;
    const Config config = load_config(
        {"", "default", {"model.dim=32", "ranking.weights=none", "train.max_steps=1", warm_start}});
    const Model model = train({*cpu(), 2, quiet}, make_training_data(config, planted(10, 10, random), quiet));
    const Relation& writes = model.relations[0];
    double sum = 0;
    for (const Edge& edge : writes.edges) {
      const auto [author, paper] = model.types.ends(writes, edge);
      sum += cosine(model.trained.row(author), model.trained.row(paper));
    }
    return sum / std::ssize(writes.edges);
  };
  CHECK(mean_cosine("model.warm_start=true") > 0.7);
  CHECK(mean_cosine("model.warm_start=false") < 0.2);
}

TEST_CASE("in a network without content, a new node lies where an old one with its edges does") {
  Random random(RandomKey{1});
  Reporter quiet;
  const auto backend = cpu();
  const Config config = load_config({"", "default", {"model.dim=32", "ranking.weights=none"}});
  const Model model = train({*backend, 2, quiet}, make_training_data(config, planted(3, 3, random), quiet));
  // The same edges to the authors, from papers with other ids.
  Random again(RandomKey{1});
  Network fresh = planted(3, 3, again);
  for (std::string& id : fresh.nodes[kPaper].ids) id += " again";
  fresh.nodes[kPaper].described = GENERATE(0, kPapers);
  const Placement method = GENERATE(Placement::peers, Placement::walks, Placement::mean);
  CAPTURE(fresh.nodes[kPaper].described, method);
  const HostMatrix placed = embed({*backend, 2, quiet}, model, fresh, {}, method).at("paper").vectors;
  double sum = 0;
  for (int paper = 0; paper < kPapers; ++paper)
    sum += cosine(placed.row(paper), model.vectors.row(kAuthors + paper));
  CHECK(sum / kPapers > (method == Placement::walks ? 0.7 : 0.9));
}
