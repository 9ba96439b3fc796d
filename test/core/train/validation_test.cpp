// The validation split, and what a run chooses on it.
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "core/finish/outside_works.h"
#include "core/model/split.h"
#include "core/store/model_store.h"
#include "core/train/list_measure.h"
#include "core/train/train.h"
#include "test/core/search/searched.h"
#include "test/support/catch.h"

using namespace carl;
using namespace carl::test;

namespace {

std::set<std::string> edge_names(const Topology& network) {
  std::set<std::string> names;
  for (const Relation& relation : network.relations) {
    if (relation.name == "cites_outside") continue;
    for (const Edge& edge : relation.edges)
      names.insert(network.nodes[relation.from].ids[edge.from] + relation.name +
                   network.nodes[relation.to].ids[edge.to]);
  }
  return names;
}

/// Trains on tables of edges, each under its relation's name and from users to items.
Model train_on_tables(const std::map<std::string, std::string>& tables, std::vector<std::string> settings,
                      Reporter& reporter) {
  const Folder folder;
  for (const auto& [name, rows] : tables) {
    settings.push_back(fmt::format("data.edges.{}={{file: '{}', from: user, to: item}}", name,
                                   folder.write(name + ".tsv", "user\titem\n" + rows).string()));
  }
  return train({*cpu(), 1, reporter},
               read_training_data(load_config({"", "default", settings}), 1, reporter));
}

/// Synthetic papers, each with a pair of words that tells its team of authors. If `order_decides`, the two
/// orders of a pair have different teams, and otherwise the first word alone tells the team.
std::string papers_of_ordered_pairs(bool order_decides) {
  Random random(RandomKey{5});
  std::string lines;
  for (int paper = 0; paper < 1500; ++paper) {
    const std::uint32_t first = random.below(4);
    const std::uint32_t second = (first + 1 + random.below(3)) % 4;
    const auto author = [&] {
      return fmt::format("a{}-{}-{}", first, order_decides ? second : 0, random.below(6));
    };
    // Each draw is a statement, since compilers evaluate a call's arguments in different orders.
    const std::string last_author = author();
    const std::string first_author = author();
    const std::uint32_t filler = random.below(20);
    const std::uint32_t second_word = order_decides ? second : 4 + random.below(4);
    lines +=
        fmt::format(R"({{"id": "p{}", "title": "key{} key{} filler{}", )", paper, first, second_word, filler);
    lines +=
        fmt::format(R"("authors": [{{"id": "{}"}}, {{"id": "{}"}}]}})", first_author, last_author) + '\n';
  }
  return lines;
}

}  // namespace

TEST_CASE("the training part has no node, edge or word of the validation part") {
  const bool dated = GENERATE(true, false);
  const std::string papers = synthetic_papers({400, 300, 4}, [&](Paper& paper) {
    paper.abstract += " own" + std::to_string(std::hash<std::string>{}(paper.id));
    paper.references.push_back("work" + std::to_string(std::hash<std::string>{}(paper.id) % 150));
    if (!dated) paper.year.reset();
    return true;
  });
  Reporter quiet;
  const TrainingData data = training_data_of(papers, small_config("fast"), quiet);
  const auto [past, later, start] = validation_split(data.model, data.corpus, data.outside);
  REQUIRE(start.has_value() == dated);

  const NodeSet& old = past.nodes[kPaper];
  CHECK(old.ids.size() > 200);
  CHECK(old.ids.size() < 370);
  for (const float time : old.times) CHECK((dated ? time < *start : std::isnan(time)));
  const auto is_own = [](const std::string& word) { return word.starts_with("own"); };
  CHECK(std::ranges::count_if(past.corpus.words, is_own) == std::ssize(old.ids));
  std::vector<int> cited(past.outside.works.ids.size());
  for (const Edge& edge : past.outside.citations.edges) ++cited.at(edge.to);
  CHECK(std::ranges::min(cited) == 2);

  std::set<std::string> edges = edge_names(past);
  for (const std::string& edge : edge_names(later)) CHECK(edges.insert(edge).second);
  CHECK(edges == edge_names(data.model));
}

TEST_CASE("an edge is held out with its reverse, and no node loses its last") {
  Random random(RandomKey{GENERATE(range<std::uint64_t>(0, 8))});
  Topology network{{}, std::vector<NodeSet>(1), {{"knows", 0, 0, {}}}};
  network.types.add("person", 200);
  std::set<Row> linked;
  for (int i = 0; i < 300; ++i) {
    const Edge edge = edge_of(random.below(100), 100 + random.below(100));
    network.relations[0].edges.own().insert(network.relations[0].edges.end(), {edge, {edge.to, edge.from}});
    linked.insert({edge.from, edge.to});
  }
  const auto random_for = [&](const Relation&) { return random; };
  const std::vector<Edge> held = hold_out_pairs(network, std::vector{0}, 30, random_for).at(0).edges;
  CHECK(held.size() > 150);
  CHECK(held.size() + network.relations[0].edges.size() == 600);
  for (const Edge& kept : network.relations[0].edges) {
    linked.erase(kept.from);
    CHECK(std::ranges::none_of(held, [&](const Edge& edge) {
      return std::minmax(edge.from, edge.to) == std::minmax(kept.from, kept.to);
    }));
  }
  CHECK(linked.empty());
}

TEST_CASE("a pair leaves every relation that is tested, and no other") {
  Random random(RandomKey{GENERATE(range<std::uint64_t>(0, 4))});
  Topology network{
      {}, std::vector<NodeSet>(2), {{"buys", 0, 1, {}}, {"bought_by", 1, 0, {}}, {"views", 0, 1, {}}}};
  network.types.add("user", 50);
  network.types.add("item", 50);
  for (int i = 0; i < 400; ++i) {
    const Edge edge = edge_of(random.below(50), random.below(50));
    network.relations[0].edges.push_back(edge);
    network.relations[1].edges.push_back({edge.to, edge.from});
    network.relations[2].edges.push_back(edge);
  }
  const auto random_for = [&](const Relation& relation) { return Random(RandomKey{relation.name.size()}); };
  const std::vector<Relation> held = hold_out_pairs(network, std::vector{0, 1}, 20, random_for);
  CHECK(held[0].edges.size() == Approx(80).margin(15));
  const auto are_reverses = [](const Edge& a, const Edge& b) { return a.from == b.to && a.to == b.from; };
  CHECK(std::ranges::equal(held[0].edges, held[1].edges, are_reverses));
  CHECK(held[2].edges.empty());
}

TEST_CASE("with no edges, a name is held out wherever it stands in its text") {
  const std::string columns = GENERATE("[title, body]", "[body, title]", "[body, title, body]", "[title]");
  const Folder folder;
  std::string rows = "id\ttitle\tbody\n";
  for (int i = 0; i < 60; ++i) rows += fmt::format("n{0}\theading topic{1}\tplain words{1}\n", i, i % 5);
  const Config config = load_config(
      {"",
       "default",
       {fmt::format("data.nodes.note={{file: '{}', name: title, text: {}}}",
                    folder.write("notes.tsv", rows).string(), columns),
        fmt::format("words.file='{}'", folder.write("words.vec", "heading 1 2\nplain 2 1\n").string()),
        "model.dim=4"}});
  Reporter quiet;
  TrainingData data = read_training_data(config, 1, quiet);
  const Network past = validation_split(data.model, data.corpus, data.outside).train;
  for (const std::int32_t token : past.corpus.texts.values) CHECK(past.corpus.words[token] != "heading");
  for (const std::string& text : past.nodes[0].texts) CHECK_THAT(text, !Contains("heading"));
  const Model model = train({*cpu(), 1, quiet}, std::move(data));
  CHECK(model.vectors.rows() == 60);
}

TEST_CASE("a gain is relative, and its error is that of the paired differences") {
  const Gain one({{0.2, 0.4, 0.6, 0.8}}, {{0.4, 0.4, 0.8, 0.8}});
  CHECK(one.mean == Approx(0.1 / 0.55));
  CHECK(one.error == Approx(0.05 / 0.55));
  const Gain two({{0.5, 0.5}, {0.1, 0.1}}, {{0.5, 0.5}, {0.3, 0.3}});
  CHECK(two.mean == Approx(0.2 / 0.275 / 2));
  CHECK(two.error == Approx(0).margin(1e-9));
  CHECK(Gain({{0, 0}}, {{0, 0}}).mean == 0);
}

TEST_CASE("the default keeps the GRU only where word order decides the links") {
  const bool order_decides = GENERATE(true, false);
  const Config config =
      load_config({"", "default", {"model.dim=32", "train.walks_per_step=16", "train.max_steps=150"}});
  const Model model = train_on(papers_of_ordered_pairs(order_decides), config, 2);
  CHECK(model.config.text.gru() == order_decides);
  CHECK(model.encoder.gru.empty() != order_decides);
}

TEST_CASE("a key that the user sets is obeyed, and the model records the others as chosen") {
  const Config config =
      small_config("default", {"text.encoder=gru+bag", "model.temperature=0.5", "finish.textless_rounds=9"});
  Recorder report;
  const Folder folder;
  save_model(train({*cpu(), 1, report}, training_data_of(synthetic_papers({900, 500, 3}), config, report)),
             folder / "model");
  const Model model = load_model(folder / "model");
  CHECK(model.config.undecided.empty());
  CHECK_FALSE(model.encoder.gru.empty());
  CHECK(model.config.model.temperature == 0.5);
  CHECK(model.config.finish.textless_rounds == 9);
  CHECK(std::set(model.chosen.begin(), model.chosen.end()) == config.undecided);
  CHECK_THAT(report.notes, Contains("Chosen by validation on the data from") && Contains(" walks.window=") &&
                               !Contains("model.temperature="));
}

TEST_CASE(
    "in a dense network without text, the vectors find held-out items, and a query may name its relation") {
  // A user of taste t likes the items of taste t, and returns those of the next taste.
  constexpr int kTastes = 8;
  Random random(RandomKey{3});
  std::map<std::string, std::string> tables;
  for (int user = 0; user < 400; ++user) {
    for (int i = 0; i < 18; ++i) {
      const int shift = i % 3 == 0 ? 1 : 0;
      tables[shift == 0 ? "likes" : "returns"] +=
          fmt::format("{}\t{}\n", user, (user + shift) % kTastes + kTastes * random.below(40));
    }
  }
  Recorder report;
  Searched searched(train_on_tables(tables, {"model.dim=16", "train.max_steps=300"}, report));
  const Model& model = searched.model;
  const auto share_of_taste = [&](const std::string& relation, int shift, Rank rank) {
    double share = 0;
    for (int user = 0; user < 40; ++user) {
      const Query query = searched.about(fmt::format("user:{}", user));
      const SearchOptions options{model.types.find("item"),
                                  10,
                                  {.exclude_linked = true},
                                  rank,
                                  false,
                                  searched.searcher.find_arc(query, relation, "")};
      for (const std::string& item : searched.ranked(query, options))
        share += std::stoi(item) % kTastes == (user + shift) % kTastes ? 1.0 / 400 : 0;
    }
    return share;
  };
  CHECK(model.config.walks.window == 1);
  CHECK(share_of_taste("likes", 0, Rank::cosine) > 0.7);
  CHECK(share_of_taste("likes", 0, Rank::learned) > 0.9);
  CHECK(share_of_taste("Returns", 1, Rank::learned) > 0.9);
  CHECK_THAT(input_error([&] { share_of_taste("buys", 0, Rank::learned); }),
             Contains("those that do are likes, returns"));
}

TEST_CASE("texts with no edges train, with their titles as the queries, and are searched") {
  const std::string encoder = GENERATE("", CARL_SOURCE_DIR "/test/core/pretrained/bert");
  const std::string papers = synthetic_papers({300, 10, 1}, [](Paper& paper) {
    paper.abstract += ' ' + paper.title;
    paper.authors.clear();
    paper.references.clear();
    paper.venue.reset();
    return true;
  });
  Recorder report;
  const Config config = small_config("default", {"model.dim=64", "text.pretrained='" + encoder + "'"});
  Searched searched(train({*cpu(), 1, report}, training_data_of(papers, config, report)));
  CHECK_THAT(report.notes, Contains("names that were held out") && Contains("a few words to paper"));
  const NodeSet& nodes = searched.model.nodes[kPaper];
  for (const Rank rank : {Rank::learned, Rank::cosine})
    CHECK(searched.ranked(searched.searcher.queries().of_text(nodes.texts[7]), {kPaper, 1, {}, rank}) ==
          Strings{nodes.ids[7]});
  if (encoder.empty()) return;

  // The vectors have room for all of this small encoder's axes, so they keep its centred cosines.
  const auto centred = [&](Index row) {
    std::vector<float> vector(nodes.sentence_vectors.row(row).begin(), nodes.sentence_vectors.row(row).end());
    std::ranges::transform(vector, searched.model.features.back().shift, vector.begin(), std::minus{});
    return vector;
  };
  const HostMatrix& vectors = searched.model.vectors.all();
  for (Index row = 1; row < 300; row += 29)
    CHECK(cosine(vectors.row(0), vectors.row(row)) == Approx(cosine(centred(0), centred(row))).margin(0.03));
}
