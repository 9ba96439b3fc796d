// Every config key and preset.
//
// The base values are the paper's setting, and they never change: named presets and stored models rest on
// them. A new key's base value must therefore leave its feature off.
#include "core/config/keys.h"

#include "core/config/checks.h"

namespace carl::config {
namespace {

constexpr Index kMany = 1'000'000'000'000;

/// `place` gives the key's value in a Config, const or not.
template <class Place, class Kind>
Key key(std::string name, const Place& place, std::string base, const Kind& kind, std::string help) {
  return {std::move(name),
          std::move(base),
          kind.wanted(),
          std::move(help),
          [=](Config& config, const YAML::Node& node, const Path& folder) {
            const auto value = kind.read(node, folder);
            if (value) place(config) = static_cast<std::remove_cvref_t<decltype(place(config))>>(*value);
            return value.has_value();
          },
          [=](const Config& config) { return kind.write(place(config)); }};
}

/// These have a type for each type of value rather than for each key, which keeps the build quick.
template <class Section, class Value>
auto in_section(Section Config::* section, Value Section::* field) {
  return [=](auto& config) -> auto& { return config.*section.*field; };
}
template <class Tables, class Table, class Value>
auto in_table(Tables Config::Data::* tables, const std::string& entry, Value Table::* field) {
  return [=]<class C>(C& config) -> auto& {
    if constexpr (!std::is_const_v<C>) (config.data.*tables).try_emplace(entry);
    return (config.data.*tables).at(entry).*field;
  };
}

template <auto kTables>
std::vector<std::string> entries_of(const Config& config) {
  std::vector<std::string> names;
  for (const auto& [name, table] : config.data.*kTables) names.push_back(name);
  return names;
}

template <class Kind>
Or<Kind> or_auto(Kind kind) {
  return {std::move(kind), "auto"};
}

/// Lets the key be `auto`, which leaves it to validation.
Key validated(const std::string& until_chosen, const Key& fixed) {
  Key either = fixed;
  either.wanted += ", or auto";
  either.read = [=](Config& config, const YAML::Node& node, const Path& folder) {
    const bool automatic = node.IsScalar() && plain(node.Scalar()) == "auto";
    config.undecided.erase(fixed.name);
    if (automatic) config.undecided.insert(fixed.name);
    return fixed.read(config, automatic ? YAML::Node(until_chosen) : node, folder);
  };
  either.write = [=](const Config& config) {
    return config.undecided.contains(fixed.name) ? YAML::Node("auto") : fixed.write(config);
  };
  return either;
}

}  // namespace

#define CARL_KEY(section, field, ...) \
  key(#section "." #field, in_section(&Config::section, &decltype(Config::section)::field), __VA_ARGS__)
#define CARL_TABLE_KEY(tables, field, ...)                                                         \
  key("data." #tables "." + entry + "." #field,                                                    \
      in_table(&Config::Data::tables, entry, &decltype(Config::Data::tables)::mapped_type::field), \
      __VA_ARGS__)

const std::vector<Key>& keys() {
  static const std::vector<Key> all{
      CARL_KEY(data, papers, "[]", ListOf<File>{}, "Files of papers, in any of the formats, plain or gzip."),
      CARL_KEY(data, columns, "{}", MapOf<Text>{"fields to names"},
               "In a file of papers, the column or key that holds a field, such as {year: Published}."),
      CARL_KEY(data, aliases, "''", File{}, "A table that joins or parts authors, venues and papers."),
      CARL_KEY(data, exact_names, "false", Flag{},
               "Merge no spellings of an author or a venue, and no papers by their titles."),
      CARL_KEY(data, encoding, "utf-8", Text{},
               "The encoding of the papers, tables and aliases, such as windows-1252. A byte-order mark "
               "overrides it."),
      CARL_KEY(data, since, "none", Or<Time>{{}, "none"},
               "Leave out papers, nodes and edges whose year or date starts before this time."),
      CARL_KEY(data, before, "none", Or<Time>{{}, "none"},
               "Leave out papers, nodes and edges whose year or date ends after this time."),
      CARL_KEY(data, dates, "unstated", Choice{{"unstated", "day-first", "month-first"}},
               "How node and edge tables write a date such as 01/02/2001; if unstated, it is an error."),
      CARL_KEY(data, missing, "unstated", Choice{{"unstated", "empty", "id"}},
               "What NA, NULL and the like are where node and edge tables should have an id; if unstated, an "
               "error."),
      CARL_KEY(data, min_venue_papers, "0", Whole{0, kMany},
               "Keep only papers whose venue has at least this many papers."),
      CARL_KEY(data, venues, "[]", ListOf<Text>{}, "Keep only papers of these venues, by id or name."),
      CARL_KEY(data, require_abstract, "false", Flag{}, "Keep only papers that have an abstract."),
      CARL_KEY(data, skip_bad, "false", Flag{},
               "Skip and count records that cannot be read, rather than stop."),
      CARL_KEY(data, features, "{}", MapOf<File>{"node types to paths"},
               "Ready-made features of a type: a .npy file, with a .ids file beside it."),

      CARL_KEY(model, objective, "se-hsg", Choice{{"se-hsg", "hsg-sr", "hsg", "skip-gram", "line"}},
               "What is trained. The last three use no text."),
      CARL_KEY(model, dim, "128", Whole{2, 1024}, "The length of every vector."),
      CARL_KEY(model, loss, "triplet", Choice{{"triplet", "softmax"}},
               "Negative sampling on dot products, or a softmax over the batch on cosines."),
      CARL_KEY(model, gamma, "1", Real{0, 1e6}, "The weight of the regulariser of hsg-sr."),
      validated("0.12",
                CARL_KEY(model, temperature, "0.1", Real{0.01, 10}, "The softmax divides cosines by this.")),
      validated(
          "1",
          CARL_KEY(
              model, correction, "0", Real{0, 1},
              "The strength of the softmax's log-Q correction, which makes up for popular nodes being drawn "
              "more often.")),
      CARL_KEY(model, free_share, "0", Real{0, 1},
               "Under se-hsg, the chance that training adds a node's id embedding to the vector of its text "
               "or features."),
      CARL_KEY(model, warm_start, "false", Flag{},
               "Start a node with no content from its neighbours' content or, if no node has any, from the "
               "spectral embedding of the network."),

      validated("gru+bag", CARL_KEY(text, encoder, "gru", Choice{{"gru", "bag", "gru+bag", "none"}},
                                    "How text becomes a vector. With none, only features are used.")),
      CARL_KEY(text, max_tokens, "100", Whole{1, 4096}, "The GRU reads this many tokens of a text."),
      CARL_KEY(text, bag_tokens, "256", Whole{1, 65536}, "The bag holds this many tokens of a text."),
      CARL_KEY(text, word_dropout, "0", Real{0, 0.9},
               "The chance that training leaves a word out of a text."),
      CARL_KEY(text, pretrained, "''", FolderOrName{},
               "A frozen sentence encoder, as a further source for the vectors and the ranking."),

      CARL_KEY(text, pooling, "auto", Text{},
               "How that encoder pools its tokens, such as cls or mean; auto is what its files say."),
      CARL_KEY(text, prompt, "auto", ExactText{},
               "What that encoder gets before each text; auto is what its files say."),

      CARL_KEY(words, source, "word2vec", Choice{{"word2vec", "svd"}},
               "How word vectors are made from the corpus."),
      CARL_KEY(words, file, "''", File{},
               "Word vectors to use instead: word2vec text or binary, GloVe, or fastText .vec."),
      CARL_KEY(
          words, min_texts, "3", Whole{1, kMany},
          "A word enters the vocabulary if this many texts have it, or 1% of the texts if that is fewer."),
      CARL_KEY(words, max_words, "100000", Whole{1, 10'000'000},
               "The vocabulary keeps the most widespread words."),
      CARL_KEY(words, whiten, "true", Flag{}, "Centre and whiten vectors from word2vec or from a file."),
      CARL_KEY(words, train, "false", Flag{}, "Go on training the word vectors with the network."),
      CARL_KEY(words, epochs, "auto", or_auto(Whole{1, 1000}),
               "Passes of word2vec; auto reads about 12 million tokens, in 1 to 50 passes."),
      CARL_KEY(words, window, "5", Whole{1, 31}, "The window of word2vec."),

      CARL_KEY(walks, kind, "metapath", Choice{{"random", "metapath", "mixed"}},
               "Walks step to any neighbour, follow meta-paths, or do some of each."),
      CARL_KEY(walks, metapaths, "auto", or_auto(Cycles{}),
               "The cycles of types that walks follow. For papers, auto is APA, APPA and APVPA. For tables "
               "and for mixed walks, auto derives them from the relations."),
      CARL_KEY(walks, metapath_share, "0.25", Real{0.001, 0.999},
               "The share of mixed walks that follow a meta-path."),
      CARL_KEY(walks, hubs, "[]", or_auto(ListOf<Name>{}),
               "Types with a few very large nodes, such as venues. Random walks avoid them, and they are "
               "placed after training. auto finds them from the degrees."),
      CARL_KEY(walks, per_node, "10", Whole{1, 1'000'000},
               "Walks from each node. Longer training goes over them again."),
      CARL_KEY(walks, length, "30", Whole{2, 1000}, "Nodes on a walk."),
      validated("7", CARL_KEY(walks, window, "7", Whole{1, 100},
                              "A node's contexts are at most this many steps away.")),
      CARL_KEY(walks, distance_power, "0", Real{0, 4},
               "In the softmax, a context k steps away weighs 1 / k^this."),
      CARL_KEY(walks, half_life, "0", or_auto(Real{0, 1e6}),
               "An edge's weight halves for every so many years of age; 0 is off. auto is a quarter of the "
               "edges' median age, and at least 3."),
      CARL_KEY(walks, start_power, "0", Real{0, 2},
               "Above 0, walks start at a node in proportion to its summed edge weight to this power."),
      CARL_KEY(walks, p, "1", Real{0.0625, 16}, "The return parameter of node2vec."),
      CARL_KEY(walks, q, "1", Real{0.0625, 16}, "The in-out parameter of node2vec."),

      CARL_KEY(negatives, count, "1", Whole{1, 64},
               "Negatives for each centre and context; the softmax uses none."),
      CARL_KEY(negatives, power, "0.75", Real{0, 1}, "Negatives are drawn by their frequency to this power."),
      CARL_KEY(negatives, pool, "128", Whole{0, 1'000'000},
               "Negatives of a type with content come from this many draws for each batch; 0 is off."),

      CARL_KEY(train, seed, "0", Whole{0, kMany}, "Decides every random draw."),
      CARL_KEY(train, walks_per_step, "32", or_auto(Whole{1, 8192}),
               "The size of a batch; auto grows with the network."),
      CARL_KEY(train, learning_rate, "0.0025", Real{0, 1e30},
               "Adam's rate for the id embeddings, or the first rate of skip-gram."),
      validated("0.9",
                CARL_KEY(train, momentum, "0.9", Real{0, 0.999}, "Adam's beta1 for the id embeddings.")),
      CARL_KEY(train, word_rate, "0.001", Real{0, 1e30}, "The rate for word vectors, if they are trained."),
      CARL_KEY(train, encoder_rate, "auto", or_auto(Real{0, 1e30}),
               "The rate for the GRU and for features; auto is train.learning_rate."),
      CARL_KEY(train, stop, "loss", Choice{{"loss", "holdout", "never"}},
               "Training ends early when the loss stops improving, or after as many steps as improved the "
               "lists of the validation split."),
      CARL_KEY(train, patience, "2", Whole{1, 1'000'000},
               "Training ends early after this many checks in a row without a gain."),
      CARL_KEY(train, epochs, "0", Whole{0, 10'000}, "A cap on passes over the walks; 0 is none."),
      CARL_KEY(train, effort, "1", Real{0.01, 1000},
               "A factor on the automatic cap on steps. Below 1, validation makes no trial runs."),
      CARL_KEY(train, max_steps, "auto", or_auto(Whole{1, kMany}),
               "A cap on steps; auto grows with the network."),
      CARL_KEY(train, precision, "half", Choice{{"half", "fp32"}}, "Whether a GPU may use its tensor cores."),
      CARL_KEY(train, cpu_precision, "fp32", Choice{{"auto", "bf16", "fp32"}},
               "Whether a CPU with AVX-512 bf16 multiplies in it. With auto, it does unless it is Intel's."),

      validated(
          "1", CARL_KEY(finish, rounds, "0", Whole{0, 100}, "Rounds of propagation for types with content.")),
      CARL_KEY(finish, textless_weight, "1", Real{0, 100},
               "In those rounds, the weight of a neighbour of a type without content."),
      validated(
          "0.4",
          CARL_KEY(
              finish, text_blend, "0", Real{0, 1},
              "How far the trained word vectors and GRU are moved back towards their initial values: 0 is "
              "not at all, and 1 is all the way.")),
      CARL_KEY(finish, free_weight, "1", Real{0, 10},
               "The weight of the id embedding of a node with content."),
      validated("6", CARL_KEY(finish, textless_rounds, "0", Whole{0, 100},
                              "Rounds of propagation for types without content.")),
      CARL_KEY(finish, centre, "0", Real{0, 1},
               "The share of a type's mean vector that is subtracted from each of its vectors."),
      validated(
          "3.5",
          CARL_KEY(finish, broaden, "0", Real{0, 100},
                   "In a network with no content, the weight of a node's place among the large communities, "
                   "times the mean number of edges at a node.")),
      validated(
          "1",
          CARL_KEY(
              finish, hub_pull, "0", Real{0, 100},
              "A factor on how far nodes move towards the others of their hubs, which the data decides.")),
      validated("0.5",
                CARL_KEY(finish, activity, "0", Real{0, 10},
                         "The strength of the activity prior, which ranks recently active nodes higher.")),
      validated("0", CARL_KEY(finish, popularity, "0", Real{0, 10},
                              "The strength of the popularity prior, which ranks nodes with many edges "
                              "higher for a query of another type.")),

      CARL_KEY(ranking, weights, "none", Choice{{"none", "built-in", "fitted"}},
               "The weights with which searches combine vectors, words and edges. With none, they rank by "
               "cosine."),
      CARL_KEY(ranking, outside_works, "0", Whole{0, kMany},
               "A cited work that has no record becomes a node of the type `reference` if this many papers "
               "cite it; 0 is off."),
  };
  return all;
}

const std::vector<OpenSection>& open_sections() {
  const auto node_keys = [](const std::string& entry) {
    return std::vector{
        CARL_TABLE_KEY(nodes, file, "[]", Files{}, "Tables with a row for each node of the type."),
        CARL_TABLE_KEY(nodes, id, "''", ColumnName{}, "The column of ids, if it is not called `id`."),
        CARL_TABLE_KEY(nodes, name, "''", ColumnName{}, "The column of names to show beside the ids."),
        CARL_TABLE_KEY(nodes, text, "[]", ListOf<Text>{}, "The columns that make up a node's text."),
        CARL_TABLE_KEY(nodes, time, "''", ColumnName{},
                       "The column of times at which the nodes appeared; by default one called `time`, and "
                       "`none` for none."),
    };
  };
  const auto edge_keys = [](const std::string& entry) {
    return std::vector{
        CARL_TABLE_KEY(edges, file, "[]", Files{}, "Tables with a row for each edge of the relation."),
        CARL_TABLE_KEY(edges, from, "''", TypeName{},
                       "The type at the first end. With neither type, the header tells them."),
        CARL_TABLE_KEY(edges, to, "''", TypeName{}, "The type at the second end."),
        CARL_TABLE_KEY(edges, columns, "[]", ListOf<Text>{},
                       "The columns of the two ends, if not called after their types, `from` and `to`, or "
                       "`source` and `target`. In a table with no header, their numbers."),
        CARL_TABLE_KEY(edges, weight, "''", ColumnName{},
                       "The column of weights; by default one called `weight`. With `none`, each is 1."),
        CARL_TABLE_KEY(edges, time, "''", ColumnName{},
                       "The column of times; by default one called `time`. With `none`, an edge has the "
                       "later of its ends' times."),
        CARL_TABLE_KEY(edges, relation, "''", ColumnName{},
                       "The column that names each row's relation, in place of RELATION."),
    };
  };
  static const std::vector<OpenSection> all{
      {"data.nodes", "TYPE", kMaxTypes, entries_of<&Config::Data::nodes>, node_keys},
      {"data.edges", "RELATION", kMaxRelations, entries_of<&Config::Data::edges>, edge_keys}};
  return all;
}

#undef CARL_KEY
#undef CARL_TABLE_KEY

const std::vector<Preset>& presets() {
  // The default, but for its encoder.
  static const std::string recipe =
      "model: {loss: softmax, temperature: auto, correction: auto, free_share: 0.5, warm_start: true}\n"
      "text: {word_dropout: 0.3}\n"
      "words: {source: svd, train: true}\n"
      "walks: {kind: mixed, hubs: auto, per_node: 1000, length: 15, window: auto, distance_power: 1, "
      "half_life: auto}\n"
      "train: {walks_per_step: auto, learning_rate: 0.004, momentum: auto, encoder_rate: 0.0005, stop: "
      "holdout, "
      "cpu_precision: auto}\n"
      "finish: {rounds: auto, textless_weight: 0.3, text_blend: auto, free_weight: 0.1, textless_rounds: "
      "auto, "
      "broaden: auto, hub_pull: auto, activity: auto, popularity: auto}\n"
      "ranking: {weights: fitted, outside_works: 2}\n";
  static const std::string baseline = "negatives.count: 5\ntrain: {learning_rate: 0.0225, epochs: 1}\n";
  static const std::vector<Preset> all{
      {"default", "The best vectors that we know how to make. It may improve between releases.",
       recipe + "text.encoder: auto\ntext.max_tokens: 32\n"},
      {"fast", "The default with a quarter of the steps, no trial runs and no GRU.",
       recipe + "text.encoder: bag\ntrain.effort: 0.25\n"},
      {"paper", "The setting of the CARL paper: se-hsg with meta-path walks.", "{}"},
      {"deepwalk", "DeepWalk: skip-gram over random walks.",
       baseline + "model.objective: skip-gram\nwalks.kind: random\n"},
      {"node2vec", "node2vec: skip-gram over walks that are biased by p and q.",
       baseline + "model.objective: skip-gram\nwalks: {kind: random, p: 1, q: 0.5}\n"},
      {"metapath2vec", "metapath2vec: skip-gram over APVPA walks.",
       baseline + "model.objective: skip-gram\nwalks.metapaths: [APVPA]\n"},
      {"line", "LINE: first and second order, each in half of the dimensions.",
       baseline + "model.objective: line\nwalks: {kind: random, length: 2, per_node: 300, start_power: 1}\n"},
  };
  return all;
}

}  // namespace carl::config
