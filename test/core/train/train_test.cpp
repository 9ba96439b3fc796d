#include "core/train/train.h"

#include <cmath>

#include "core/model/ages.h"
#include "core/train/memory_need.h"
#include "core/train/skip_gram_trainer.h"
#include "core/train/walk_plan.h"
#include "kernels/host_limits.h"
#include "sampler/hubs.h"
#include "test/support/catch.h"
#include "test/support/nearest.h"
#include "test/support/types.h"

using namespace carl;
using namespace carl::test;

namespace {

const SyntheticSize kSize{400, 300, 4};

/// The share of papers whose nearest paper has their topic.
double topic_precision(const Model& model) {
  std::vector<int> topics;
  synthesise(kSize, 1, [&](const Paper&, int topic) { topics.push_back(topic); });
  double right = 0;
  for (Row row{}; row < kSize.papers; ++row) {
    const NodeId node = model.types.node(1, row);
    right += topics[by_cosine(model, model.vectors.row(node), 1, node).at(0)] == topics[row] ? 1 : 0;
  }
  return right / kSize.papers;
}

}  // namespace

TEST_CASE("the same seed gives the same bytes for any number of threads") {
  const std::string preset = GENERATE("default", "paper", "deepwalk", "line");
  CAPTURE(preset);
  const std::string papers = synthetic_papers(kSize);
  const Model one = train_on(papers, small_config(preset, {"train.max_steps=60"}), 1);
  const Model three = train_on(papers, small_config(preset, {"train.max_steps=60"}), 3);
  CHECK((one.vectors == three.vectors));
  CHECK((one.encoder.words == three.encoder.words));
  CHECK((one.encoder.gru == three.encoder.gru));
  CHECK((one.vectors !=
         train_on(papers, small_config(preset, {"train.max_steps=60", "train.seed=1"})).vectors));
}

TEST_CASE("data.before gives the same bytes as a file of the earlier papers") {
  const std::string preset = GENERATE("default", "paper");
  // Later papers come first, and earlier ones cite them, so that they would leave a trace if they could.
  const std::string later = synthetic_papers(kSize, [](Paper& paper) { return *paper.year >= 2012; });
  const auto earlier = [](bool cite_later) {
    return synthetic_papers(kSize, [=](Paper& paper) {
      if (cite_later) paper.references.emplace_back("synthetic-399");
      return *paper.year < 2012;
    });
  };
  const Model filtered = train_on(later + earlier(true), small_config(preset, {"data.before=2012"}));
  const Model alone = train_on(earlier(false), small_config(preset));
  CHECK(filtered.vocabulary.words == alone.vocabulary.words);
  CHECK(filtered.nodes[0].ids == alone.nodes[0].ids);
  // The later paper is then an outside work, which changes no other vector.
  CHECK(std::ranges::equal(filtered.vectors.slice(0, alone.vectors.rows()), alone.vectors.all().values));
  CHECK((filtered.vectors == train_on(earlier(true), small_config(preset)).vectors));
}

TEST_CASE("every objective and kind of walk learns the topics") {
  using Settings = std::vector<std::string>;
  const auto [preset, settings] = GENERATE(
      table<std::string, Settings>({{"paper", {}},
                                    {"paper", {"walks.kind=random"}},
                                    {"paper", {"model.objective=hsg-sr"}},
                                    {"paper", {"model.objective=hsg-sr", "walks.kind=random"}},
                                    {"paper", {"model.objective=hsg"}},
                                    {"paper", {"model.objective=hsg", "walks.kind=random"}},
                                    {"default",
                                     {"text.encoder=none", "finish.textless_rounds=0", "finish.broaden=0",
                                      "finish.hub_pull=0", "model.warm_start=false"}},
                                    {"deepwalk", {"train.max_steps=auto"}},
                                    {"node2vec", {"train.max_steps=auto"}},
                                    {"line", {"train.max_steps=auto", "walks.per_node=300"}}}));
  CAPTURE(preset, settings);
  // Shallow word vectors and no propagation, so that the topics have to come from the network's training.
  Settings all{"train.max_steps=300", "train.stop=never", "train.learning_rate=0.02", "words.epochs=1"};
  all.insert(all.end(), settings.begin(), settings.end());
  const std::string papers = synthetic_papers(kSize);
  const double trained = topic_precision(train_on(papers, small_config(preset, all)));
  all.emplace_back("train.learning_rate=0");
  CHECK(trained > 0.75);
  CHECK(trained > topic_precision(train_on(papers, small_config(preset, all))) + 0.1);
}

TEST_CASE("training stops by itself") {
  const std::string preset = GENERATE("paper", "fast");
  const Model model = train_on(synthetic_papers(kSize), small_config(preset, {"train.max_steps=100000"}));
  CHECK(model.config.train.max_steps == 100'000);
  CHECK(model.steps > 30);
  CHECK(model.steps < (preset == "paper" ? 2000 : 10'000));
}

TEST_CASE("skip-gram stays stable with many negatives") {
  const Model model =
      train_on(synthetic_papers(kSize),
               small_config("deepwalk", {"negatives.count=64", "walks.window=30", "train.max_steps=200"}));
  CHECK(std::ranges::max(model.vectors.all().values) < 10);
}

TEST_CASE("edges lose weight with age, unless there are no times") {
  std::vector<Edge> edges(300, edge_of(0, 0, 2, 2020));
  edges.push_back(edge_of(0, 0, 2, 9999));
  const Ages ages({{"r", 0, 0, edges}});
  CHECK(ages.weigh(edge_of(0, 0, 2, 2014), 3) == Approx(0.5));
  CHECK(ages.weigh(edge_of(0, 0, 2, 2014), 0) == 2);
  CHECK(ages.weigh(edge_of(0, 0, 2, 9999), 3) == 2);
  CHECK(ages.weigh(edge_of(0, 0, 2, 1000), 3) > 0);
  CHECK(Ages({{"r", 0, 0, {edge_of(0, 0, 2)}}}).weigh(edge_of(0, 0, 2), 3) == 2);
}

TEST_CASE("a stray year does not move the present, even in a small network") {
  const float stray = GENERATE(2099, 9999, 2045);
  std::vector<Edge> edges;
  for (int year = 2000; year <= 2020; ++year) edges.push_back(edge_of(0, 0, 1, year));
  const Ages clean({{"r", 0, 0, edges}});
  edges.insert(edges.end(), 2, edge_of(0, 0, 1, stray));
  const Ages ages({{"r", 0, 0, edges}});
  CHECK(ages.present() == clean.present());
  CHECK(ages.weigh(edges[15], 3) == clean.weigh(edges[15], 3));
  CHECK(ages.weigh(edges.back(), 3) == ages.weigh(edges[10], 3));
}

TEST_CASE("the default's half-life grows with the span of time, and a short one gets a warning") {
  // Eight papers in ten date from `old`, and the rest from 2020.
  const auto plan = [](int old, const std::string& preset, const std::vector<std::string>& settings = {}) {
    int count = 0;
    const std::string papers = synthetic_papers(kSize, [&](Paper& paper) {
      paper.year = count++ % 10 < 8 ? old : 2020;
      return true;
    });
    Recorder report;
    const double half_life =
        training_data_of(papers, small_config(preset, settings), report).model.half_life();
    return std::pair(half_life, report.warnings.find("walks.half_life=15") != std::string::npos);
  };
  CHECK(plan(2020, "default") == std::pair(3.0, false));
  CHECK(plan(2008, "default") == std::pair(3.0, false));
  CHECK(plan(1960, "default") == std::pair(15.0, false));
  CHECK(plan(1960, "fast") == std::pair(15.0, false));
  CHECK(plan(1960, "fast", {"walks.half_life=3"}) == std::pair(3.0, true));
  CHECK(plan(1960, "paper") == std::pair(0.0, false));
}

TEST_CASE("a default meta-path that cannot be followed is dropped, and a chosen one is an error") {
  const std::string papers = synthetic_papers(kSize, [](Paper& paper) {
    paper.references = {"unknown"};
    return true;
  });
  Recorder report;
  CHECK(training_data_of(papers, small_config("paper"), report).model.config.walks.metapaths->size() == 2);
  CHECK_THAT(report.warnings, Contains("dropped the default meta-path APPA"));
  CHECK_THAT(input_error([&] {
               training_data_of(papers, small_config("paper", {"walks.metapaths=[APA, APPA]"}), report);
             }),
             Contains("APPA: step 2 goes from paper to paper"));
  CHECK_THAT(
      input_error([&] { training_data_of(R"({"id": 1, "title": "alone"})", small_config("paper"), report); }),
      Contains("no edges"));
}

TEST_CASE("tiny and ragged bibliographies train to finite vectors") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(RandomKey{seed});
    const Index size = 1 + random.below(seed % 2 == 0 ? 4 : 40);
    const std::uint32_t never = random.below(32);
    const auto gone = [&](int part) { return (never >> part & 1U) != 0 || random.below(3) == 0; };
    const std::string papers = synthetic_papers({size, size, 1}, [&](Paper& paper) {
      if (gone(0)) paper.title = paper.abstract = "";
      if (gone(1)) paper.venue.reset();
      if (gone(2)) paper.references = {"unknown"};
      if (gone(3)) paper.year.reset();
      if (gone(4) && paper.id != "synthetic-0") paper.authors.clear();
      return true;
    });
    for (const char* preset : {"default", "paper", "deepwalk"}) {
      CAPTURE(seed, preset);
      const Model model = train_on(papers, small_config(preset));
      for (NodeId node{}; node < model.types.nodes(); ++node)
        REQUIRE(cosine(model.vectors.row(node), model.vectors.row(node)) == Approx(1));
    }
  }
}

TEST_CASE("the engine trains any types and relations, with text on several") {
  Network network;
  CorpusBuilder texts(1);
  for (const std::string type : {"film", "studio", "review"}) {
    network.types.add(type, 40);
    NodeSet& nodes = network.nodes.emplace_back();
    for (int i = 0; i < 40; ++i) {
      nodes.add(std::to_string(i), "", kNoTime);
      texts.add(type == "studio" ? "" : type + (i % 2 == 0 ? " even " : " odd ") + std::to_string(i));
    }
  }
  network.corpus = std::move(texts).finish();
  network.relations = {{"made", 1, 0, {}}, {"sold", 1, 0, {}}, {"of", 2, 0, {}}};
  for (Row i{}; i < 40; ++i) {
    for (int r = 0; r < 3; ++r) network.relations[r].edges.push_back(edge_of(i, (i + 2 * r) % 40, 1.0F + r));
  }
  Reporter quiet;
  const Model model =
      train({*cpu(), 1, quiet},
            make_training_data(small_config("default", {"train.max_steps=100"}), network, quiet));
  CHECK(model.text_types == std::vector<TypeId>{0, 2});
  for (Row i{}; i < 40; ++i) CHECK(by_cosine(model, model.vectors.row(40 + i), 2).at(0) % 2 == i % 2);
}

TEST_CASE("more files than model.yaml could list are refused before they are read") {
  Config config = small_config("fast");
  config.data.papers.assign(10'000, std::string(100, 'x'));
  Reporter quiet;
  CHECK_THAT(input_error([&] { read_training_data(config, 1, quiet); }), Contains("900 kB"));
}

TEST_CASE("a type is no hub if another is joined to it alone") {
  Reporter quiet;
  Model model = training_data_of(synthetic_papers({600, 500, 4}), small_config("paper"), quiet).model;
  model.types.add("publisher", 1);
  model.relations.push_back({"owns", 3, 2, {edge_of(0, 0)}});
  CHECK(find_hub_types(Graph(model.types, model.relations)).empty());
}

TEST_CASE("hub types are found from the degrees, unless they alone hold the network together") {
  Reporter quiet;
  Model model = training_data_of(synthetic_papers({600, 500, 4}), small_config("paper"), quiet).model;
  CHECK(find_hub_types(Graph(model.types, model.relations)) == std::vector<TypeId>{2});
  model.relations.erase(model.relations.begin(), model.relations.begin() + 2);
  CHECK(find_hub_types(Graph(model.types, model.relations)).empty());

  model = training_data_of(synthetic_papers({600, 500, 300}), small_config("paper"), quiet).model;
  CHECK(find_hub_types(Graph(model.types, model.relations)).empty());
}

TEST_CASE("hubs are fitted to their visitors") {
  const Model model = train_on(synthetic_papers({600, 400, 8}), small_config("fast"));
  REQUIRE(model.hubs == std::vector<TypeId>{2});
  std::vector<Row> venue_of(600);
  for (const Edge& edge : model.relations[2].edges) venue_of[edge.from] = edge.to;
  double right = 0;
  for (const Edge& edge : model.relations[0].edges)
    right += by_cosine(model, model.vectors.row(edge.from), 2).at(0) == venue_of[edge.to] ? 1 : 0;
  CHECK(right / model.relations[0].edges.size() > 0.4);  // an eighth by chance
}

TEST_CASE("a run that diverges stops with a message") {
  const std::string preset = GENERATE("paper", "deepwalk");
  CHECK_THROWS_WITH(train_on(synthetic_papers(kSize), small_config(preset, {"train.learning_rate=1e30"})),
                    Contains("not finite"));
}

TEST_CASE("too little memory is found before training, with what to change") {
  Reporter quiet;
  TrainingData data = training_data_of(synthetic_papers(kSize), small_config("fast"), quiet);
  CHECK_NOTHROW(check_memory({*cpu(), 1, quiet}, data));
  data.model.config.model.dim = Index{1} << 26;
  CHECK_THAT(input_error([&] { check_memory({*cpu(), 1, quiet}, data); }),
             Contains("MB free; lower model.dim"));
}

TEST_CASE("the check of memory counts the finish and the data against the host's share") {
  const MemoryNeed need{.parameters = 3e6, .batch = 1e6, .data = 10e6, .result = 1e6, .finish = 20e6};
  CHECK_NOTHROW(check_memory(*cpu(), need, 31e6));
  CHECK_THAT(input_error([&] { check_memory(*cpu(), need, 30e6); }),
             Contains("training and its finish need"));
}

TEST_CASE("a container's limit bounds the free memory") {
  const Folder root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  CHECK(host_free_bytes(root / "") == std::size_t{8000} * 1024);
  root.write("proc/self/cgroup", "0::/a/b\n");
  root.write("sys/fs/cgroup/a/b/memory.max", "max\n");
  root.write("sys/fs/cgroup/a/memory.max", "5000\n");
  root.write("sys/fs/cgroup/a/memory.stat", "anon 1000\nfile 3000\n");
  CHECK(host_free_bytes(root / "") == 4000);
  root.write("proc/self/cgroup", "4:memory:/outside\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  CHECK(host_free_bytes(root / "") == 700);
}

TEST_CASE("a container's quota bounds the cores") {
  const Folder root;
  root.write("proc/self/cgroup", "0::/a/b\n");
  root.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  CHECK_FALSE(cpu_quota(root / ""));
  root.write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  CHECK(cpu_quota(root / "") == 3);

  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/outside\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(cpu_quota(root / ""));
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "20000\n");
  CHECK(cpu_quota(root / "") == 1);
}

TEST_CASE("the text-free presets print a loss, which falls") {
  const std::string preset = GENERATE("deepwalk", "node2vec", "metapath2vec", "line");
  const auto loss = [&](const std::string& steps) {
    Recorder report;
    train({*cpu(), 1, report},
          training_data_of(synthetic_papers(kSize),
                           load_config({"", preset, {"model.dim=16", "train.max_steps=" + steps}}), report));
    REQUIRE_THAT(report.notes, Contains(": loss "));
    return std::stod(report.notes.substr(report.notes.rfind(": loss ") + 7));
  };
  CHECK(loss("1") == Approx(6 * std::log(2)).epsilon(0.02));  // a context and five negatives, all at chance
  CHECK(loss("auto") < 0.6 * loss("1"));
}

TEST_CASE("word2vec groups words by their company, with the same bytes on any number of threads") {
  Reporter quiet;
  const auto vectors = [&](int threads) {
    return word2vec({*cpu(threads), threads, quiet}, two_topics(), 20, 5, {.dim = 16, .subsample = 0.02},
                    {3});
  };
  const HostMatrix words = vectors(1);
  CHECK(words == vectors(3));
  for (Index word = 0; word < 9; ++word) {
    CHECK(cosine(words.row(word), words.row(word + 1)) > cosine(words.row(word), words.row(word + 10)) + 0.5);
  }
}

TEST_CASE("hep-th has its published counts", "[.][real]") {
  Recorder report;
  read_training_data(load_config({"",
                                  "default",
                                  {"data.papers=" + real_data("hepth/papers.jsonl.gz").string(),
                                   "data.before=2001", "data.exact_names=true"}}),
                     2, report);
  CHECK_THAT(report.notes, Contains("Read 29555 records: 22071 papers, 7168 authors"));
  CHECK_THAT(report.notes, Contains("fitted last: venue\n"));
}
