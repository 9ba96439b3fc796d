#include "core/model/split.h"

#include <cmath>
#include <numeric>

#include "core/model/distinct.h"
#include "core/model/streams.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

using RowsByType = std::vector<std::vector<Row>>;
using Pair = std::pair<NodeId, NodeId>;

/// In rising order, so that an edge and its reverse are one pair.
Pair pair_of(const NodeTypes& types, const Relation& relation, const Edge& edge) {
  const auto [from, to] = types.ends(relation, edge);
  return {std::min(from, to), std::max(from, to)};
}

/// The distinct pairs that a relation links, in order. An edge from a node to itself links none.
std::vector<Pair> linked_pairs(const NodeTypes& types, const Relation& relation) {
  std::vector<Pair> pairs;
  for (const Edge& edge : relation.edges) {
    const Pair ends = pair_of(types, relation, edge);
    if (ends.first != ends.second && edge.weight > 0) pairs.push_back(ends);
  }
  sort_distinct(pairs);
  return pairs;
}

/// Up to `percent` of the pairs. `degrees` counts the pairs that each node has left.
std::vector<Pair> draw_pairs(std::vector<Pair> pairs, Index percent, Random random,
                             std::vector<Index>& degrees) {
  const Index wanted = std::ssize(pairs) * percent / 100;
  std::vector<Pair> drawn;
  while (!pairs.empty() && std::ssize(drawn) < wanted) {
    std::swap(pairs[random.below(static_cast<std::uint32_t>(pairs.size()))], pairs.back());
    const auto [a, b] = pairs.back();
    pairs.pop_back();
    if (degrees[a] < 2 || degrees[b] < 2) continue;
    --degrees[a];
    --degrees[b];
    drawn.emplace_back(a, b);
  }
  return drawn;
}

RowsByType marked_rows(const NodeTypes& types, const std::vector<bool>& marked) {
  RowsByType rows(types.size());
  for (NodeId node{}; node < types.nodes(); ++node) {
    if (marked[node]) rows[types.type_of(node)].push_back(types.row_of(node));
  }
  return rows;
}

/// The network of the marked nodes, with the edges among them.
Network part_of(const Topology& network, const Corpus& corpus, const std::vector<bool>& marked) {
  return records_of(network, corpus, marked_rows(network.types, marked),
                    [&](const Relation& relation, const Edge& edge) {
                      const auto [from, to] = network.types.ends(relation, edge);
                      return marked[from] && marked[to];
                    });
}

/// Personalised PageRank from both ends of a few edges, without hubs. One edge could lie on a small island.
std::vector<float> nearness_to_some_edges(const Model& model, Random random) {
  constexpr int kSources = 8;
  constexpr int kSteps = 10;
  std::vector<float> degrees(model.types.nodes());
  std::vector<Pair> pairs;
  for (const Relation& relation : model.relations) {
    if (model.is_hub(relation.from) || model.is_hub(relation.to)) continue;
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = pairs.emplace_back(model.types.ends(relation, edge));
      ++degrees[from];
      ++degrees[to];
    }
  }
  std::vector<float> visits(degrees.size());
  std::vector<float> mass(degrees.size());
  for (int source = 0; source < kSources && !pairs.empty(); ++source) {
    const auto [from, to] = pairs[static_cast<Index>(double{random.uniform()} * std::ssize(pairs))];
    mass[from] = mass[to] = 1;
  }
  for (int step = 0; step < kSteps; ++step) {
    std::vector<float> next(degrees.size());
    for (std::size_t node = 0; node < mass.size(); ++node) mass[node] /= std::max(degrees[node], 1.0F);
    for (const auto& [from, to] : pairs) {
      next[to] += mass[from];
      next[from] += mass[to];
    }
    mass = std::move(next);
    // Over the degree, or the region would be the best-linked nodes of the whole network.
    for (std::size_t node = 0; node < mass.size(); ++node)
      visits[node] += mass[node] / std::max(degrees[node], 1.0F);
  }
  return visits;
}

/// Of each type with very many nodes, those that lie together. A random sample would have hardly any edges.
std::vector<bool> one_region(const Model& model, RandomKey key) {
  constexpr Index kMostTexts = 40'000;
  constexpr Index kMostOthers = 120'000;
  std::vector<bool> marked(model.types.nodes(), true);
  std::vector<float> nearness;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const Index most = model.has_text(type) ? kMostTexts : kMostOthers;
    if (model.types.count(type) <= most) continue;
    if (nearness.empty()) nearness = nearness_to_some_edges(model, Random(key));
    std::vector<NodeId> nodes(model.types.count(type));
    std::iota(nodes.begin(), nodes.end(), model.types.first(type));
    std::ranges::nth_element(nodes, nodes.begin() + most, {},
                             [&](NodeId node) { return std::pair(-nearness[node], node); });
    for (const NodeId node : std::span(nodes).subspan(most)) marked[node] = false;
  }
  return marked;
}

/// Makes the works that the region cites its last type, and the citations its last relation.
void join_outside_works(OutsideWorks outside, std::span<const Row> citing, Network& region) {
  std::vector<Edge>& edges = outside.citations.edges.own();
  std::erase_if(edges, [&](const Edge& edge) { return !std::ranges::binary_search(citing, edge.from); });
  for (Edge& edge : edges)
    edge.from = static_cast<Row>(std::ranges::lower_bound(citing, edge.from) - citing.begin());
  outside.keep_cited(1);
  outside.citations.to = region.types.size();
  region.types.add(outside.type_name, std::ssize(outside.works.ids));
  region.nodes.push_back(std::move(outside.works));
  region.relations.push_back(std::move(outside.citations));
  region.corpus.texts.offsets.resize(region.types.nodes() + 1, std::ssize(region.corpus.texts.values));
}

/// The latest time from which on there is at least this share of the edges, unless that is far more.
std::optional<float> start_of_newest(const Topology& network, double share) {
  constexpr double kLargestShare = 0.6;
  std::vector<float> times;
  Index edges = 0;
  for (const Relation& relation : network.relations) {
    edges += std::ssize(relation.edges);
    for (const Edge& edge : relation.edges) times.push_back(edge.time);
  }
  std::erase_if(times, [](float time) { return std::isnan(time); });
  const auto place = static_cast<Index>(share * edges);
  if (place >= std::ssize(times)) return {};
  std::ranges::nth_element(times, times.begin() + place, std::greater{});
  const float start = times[place];
  const Index later = std::ranges::count_if(times, [&](float time) { return time >= start; });
  return later <= kLargestShare * edges ? std::optional(start) : std::nullopt;
}

/// Enough for the queries, and little enough that the rest is like the whole.
double share_to_hold_out(const Model& model, const NodeTypes& types) {
  Index askers = 0;
  for (const TypeId type : model.text_types) askers += types.count(type);
  return std::clamp<double>(1000.0 / std::max<Index>(askers > 0 ? askers : types.nodes(), 1), 0.1, 0.25);
}

ValidationSplit hold_out_edges(const Model& model, Network whole, RandomKey key) {
  constexpr Index kPercentOfPairs = 10;
  const NodeTypes& types = whole.types;
  const double share = share_to_hold_out(model, types);
  std::vector<Relation> undated = whole.relations;
  date_edges(whole);
  const std::optional<float> start = start_of_newest(whole, share);
  Topology rest{types, whole.nodes, std::move(undated)};

  std::vector<bool> is_new(types.nodes());
  std::vector<bool> is_old(types.nodes());
  for (NodeId node{}; node < types.nodes(); ++node) {
    const TypeId type = types.type_of(node);
    const float time = whole.nodes[type].times[types.row_of(node)];
    is_new[node] = start ? time >= *start : model.has_text(type) && unit_float(key.block(node)[0]) < share;
    is_old[node] = !is_new[node] && (model.has_text(type) || !std::isnan(time));
  }
  for (std::size_t r = 0; r < whole.relations.size(); ++r) {
    const auto is_later = [&](const Edge& edge) {
      const auto [from, to] = types.ends(whole.relations[r], edge);
      return is_new[from] || is_new[to] || (start && edge.time >= *start);
    };
    std::erase_if(rest.relations[r].edges.own(), is_later);
    std::erase_if(whole.relations[r].edges.own(), std::not_fn(is_later));
  }
  if (!start) {
    std::vector<int> relations(model.relations.size());
    std::iota(relations.begin(), relations.end(), 0);
    const auto random_for = [&](const Relation& relation) {
      return Random(key.fork(&relation - rest.relations.data()));
    };
    for (std::size_t r = 0;
         const Relation& held : hold_out_pairs(rest, relations, kPercentOfPairs, random_for))
      std::ranges::copy(held.edges, std::back_inserter(whole.relations[r++].edges));
  }
  for (const Relation& relation : rest.relations) {
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = types.ends(relation, edge);
      is_old[from] = is_old[to] = true;
    }
  }
  Network train = part_of(rest, whole.corpus, is_old);
  return {std::move(train), std::move(whole), start};
}

/// Takes the names off all nodes, and each once out of its node's text.
void remove_names(Network& network) {
  const auto numbers = places_of<std::int32_t>(network.corpus.words);
  TokenLists texts;
  for (TypeId type = 0; type < network.types.size(); ++type) {
    NodeSet& nodes = network.nodes[type];
    CorpusBuilder builder(1);
    builder.add_all(nodes.names);
    const Corpus names = std::move(builder).finish();
    const auto renumber = [&](std::int32_t word) { return value_or(numbers, names.words[word], -1); };
    for (Row row{}; row < network.types.count(type); ++row) {
      const auto whole = network.corpus.texts[network.types.node(type, row)];
      std::vector<std::int32_t> tokens(whole.begin(), whole.end());
      const auto name = std::ranges::search(tokens, names.texts[row], {}, {}, renumber);
      tokens.erase(name.begin(), name.end());
      texts.add(tokens);
      const std::size_t place =
          nodes.texts.empty() ? std::string::npos : nodes.texts[row].find(nodes.names[row]);
      if (place != std::string::npos) nodes.texts[row].erase(place, nodes.names[row].size());
      nodes.names[row].clear();
    }
  }
  network.corpus.texts = std::move(texts);
}

ValidationSplit hold_out_names(const Model& model, const Network& whole, RandomKey key) {
  constexpr double kNames = 500;
  RowsByType held(whole.types.size());
  RowsByType all(whole.types.size());
  for (TypeId type = 0; type < whole.types.size(); ++type) {
    for (Row row{}; row < whole.types.count(type); ++row) {
      const bool drawn = unit_float(key.fork(type).block(row)[0]) < kNames / whole.types.count(type);
      (drawn && model.has_text(type) ? held : all)[type].push_back(row);
    }
    all[type].insert(all[type].end(), held[type].begin(), held[type].end());
  }
  const auto no_edge = [](const Relation&, const Edge&) { return false; };
  ValidationSplit split{records_of(whole, whole.corpus, all, no_edge),
                        records_of(whole, whole.corpus, held, no_edge)};
  remove_names(split.train);
  // A sentence vector has seen the name, so those of the held nodes, which come last, are to be made again.
  for (const TypeId type : model.text_types) {
    HostMatrix& sentences = split.train.nodes[type].sentence_vectors.own();
    sentences.rows = std::min(sentences.rows, std::ssize(all[type]) - std::ssize(held[type]));
    sentences.values.resize(sentences.rows * sentences.cols);
  }
  return split;
}

}  // namespace

void date_edges(Topology& network) {
  for (Relation& relation : network.relations) {
    for (Edge& edge : relation.edges) {
      edge.time = std::fmax(edge.time, std::fmax(network.nodes[relation.from].times[edge.from],
                                                 network.nodes[relation.to].times[edge.to]));
    }
  }
}

std::vector<Relation> hold_out_pairs(Topology& network, std::span<const int> relations, Index percent,
                                     const std::function<Random(const Relation&)>& random_for) {
  const NodeTypes& types = network.types;
  std::vector<Relation> held;
  std::vector<std::vector<Pair>> pairs;
  for (const Relation& relation : network.relations) {
    held.push_back({relation.name, relation.from, relation.to, {}});
    pairs.push_back(linked_pairs(types, relation));
  }
  // A pair that several of the relations link has one chance to be drawn, with the first of them.
  for (std::size_t i = 1; i < relations.size(); ++i) {
    for (const int earlier : relations.first(i)) {
      const auto is_theirs = [&](const Pair& pair) {
        return std::ranges::binary_search(pairs[earlier], pair);
      };
      std::erase_if(pairs[relations[i]], is_theirs);
    }
  }
  std::vector<Index> degrees(types.nodes());
  for (const std::vector<Pair>& of_relation : pairs) {
    for (const auto& [a, b] : of_relation) {
      ++degrees[a];
      ++degrees[b];
    }
  }
  std::vector<Pair> drawn;
  for (const int r : relations) {
    std::ranges::copy(draw_pairs(std::move(pairs[r]), percent, random_for(network.relations[r]), degrees),
                      std::back_inserter(drawn));
  }
  std::ranges::sort(drawn);
  for (const int r : relations) {
    Relation& relation = network.relations[r];
    std::vector<Edge> kept;
    for (const Edge& edge : relation.edges) {
      const bool is_drawn = std::ranges::binary_search(drawn, pair_of(types, relation, edge));
      (is_drawn ? held[r].edges.own() : kept).push_back(edge);
    }
    relation.edges = std::move(kept);
  }
  return held;
}

ValidationSplit validation_split(const Model& model, const Corpus& corpus, const OutsideWorks& outside) {
  const RandomKey key = stream_key(model.config, Draws::validation_split);
  const std::vector<bool> marked = one_region(model, key.fork(-1));
  Network region = part_of(model, corpus, marked);
  if (!model.has_edges()) return hold_out_names(model, region, key);
  if (outside.type_name.empty()) return hold_out_edges(model, std::move(region), key);
  join_outside_works(outside, marked_rows(model.types, marked)[outside.citations.from], region);
  ValidationSplit split = hold_out_edges(model, std::move(region), key);
  split.train.set_outside_works_apart();
  split.train.outside.keep_cited(model.config.ranking.outside_works);
  return split;
}

}  // namespace carl
