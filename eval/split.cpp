#include "eval/split.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>

#include "core/io/times.h"
#include "core/model/mention.h"
#include "core/model/split.h"
#include "core/network/known.h"
#include "core/network/read_network.h"
#include "eval/random.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

/// Moves a seeded share of the pairs that each tested relation links from `past`, which holds the whole data,
/// to `later`.
void hold_out(const TestOptions& options, Split& split) {
  Network& later = split.later;
  later.types = split.past.types;
  later.nodes = split.past.nodes;
  later.corpus.texts.offsets.resize(later.types.nodes() + 1);
  later.relations = hold_out_pairs(
      split.past, find_relations(split.past, options.relations), options.held_percent,
      [&](const Relation& relation) { return random_for(options.seed, "hold out " + relation.name); });
}

/// When each node of a type appears: at its own time, or else with its first edge.
std::vector<float> first_times(const Network& network, TypeId type) {
  std::vector<float> times(network.types.count(type), kNoTime);
  for (const Relation& relation : network.relations) {
    for (const Edge& edge : relation.edges) {
      if (relation.from == type) times[edge.from] = std::fmin(times[edge.from], edge.time);
      if (relation.to == type) times[edge.to] = std::fmin(times[edge.to], edge.time);
    }
  }
  for (Row row{}; row < std::ssize(times); ++row) {
    if (const float own = network.nodes[type].times[row]; !std::isnan(own)) times[row] = own;
  }
  return times;
}

/// Adds a type to `split.later`. Returns the row there of each of its nodes in `whole`, or kNoRow for one
/// that is neither old nor new: it has no time, or a filter keeps it out of the past.
std::vector<Row> add_later_nodes(const Network& whole, TypeId type, Split& split) {
  const TypeId theirs = whole.types.find(split.past.types.name(type));
  const NodeSet& all = whole.nodes[theirs];
  const NodeSet& old = split.past.nodes[type];
  NodeSet& nodes = split.later.nodes.emplace_back(NodeSet{old.ids, old.names, old.times});
  TokenLists& texts = split.later.corpus.texts;
  texts.offsets.resize(texts.offsets.size() + old.ids.size(), std::ssize(texts.values));

  // Later records may have merged an old node under a fuller name.
  KnownNodes known(split.past);
  std::vector<Row> rows = match_rows(all.ids, old.ids);
  for (Row row{}; row < std::ssize(all.mentions); ++row) {
    for (const std::string& alias : aliases_of(all, row)) {
      if (rows[row] == kNoRow) rows[row] = known.find_any(split.past.types.name(type), alias);
    }
  }
  const std::vector<float> first_time = first_times(whole, theirs);
  for (Row row{}; row < std::ssize(rows); ++row) {
    if (rows[row] >= 0 || !(first_time[row] >= *split.start)) continue;
    rows[row] = static_cast<Row>(nodes.ids.size());
    nodes.add(all, row);
    texts.add(whole.corpus.texts[whole.types.node(theirs, row)]);
  }
  nodes.complete_columns();
  split.later.types.add(split.past.types.name(type), std::ssize(nodes.ids));
  return rows;
}

void add_later(Network whole, Split& split, Reporter& reporter) {
  date_edges(whole);
  std::vector<std::vector<Row>> rows(split.past.types.size());
  for (TypeId type = 0; type < split.past.types.size(); ++type)
    rows[type] = add_later_nodes(whole, type, split);
  split.later.corpus.words = std::move(whole.corpus.words);

  Index kept = 0;
  Index stranded = 0;
  for (const Relation& old : split.past.relations) {
    Relation& relation = split.later.relations.emplace_back(Relation{old.name, old.from, old.to, {}});
    for (const Edge& edge : whole.relations[find_relations(whole, {old.name}).front()].edges) {
      if (!(edge.time >= *split.start)) continue;
      const Edge moved{rows[old.from][edge.from], rows[old.to][edge.to], edge.weight, edge.time};
      if (moved.from >= 0 && moved.to >= 0) {
        relation.edges.push_back(moved);
      } else {
        ++stranded;
      }
    }
    kept += std::ssize(relation.edges);
  }
  if (kept == 0)
    throw InputError(fmt::format("no edge dates from {} or later; give an earlier --split", *split.start));
  reporter.note(fmt::format("Split at {}: {} old nodes; {} new nodes and {} later edges", *split.start,
                            split.past.types.nodes(), split.later.types.nodes() - split.past.types.nodes(),
                            kept));
  if (stranded > 0)
    reporter.note(
        fmt::format("  {} later edges left out: of earlier nodes that training does not read", stranded));
}

}  // namespace

Config::Data past_data(Config::Data data, const TestOptions& options) {
  if (!options.time) return data;
  if ((data.since && *options.time <= *data.since) || (data.before && *options.time > *data.before))
    throw InputError("--split must lie between data.since and data.before, which bound the whole data");
  data.before = options.time;
  return data;
}

Split read_split(const Config::Data& data, const TestOptions& options, int threads, Reporter& reporter) {
  Split split{past_data(data, options), data};
  if (!options.time) {
    if (split.is_bibliography() && options.relations.empty())
      throw InputError("give --split YEAR, or --relation NAME to hold out some of its edges");
    split.past = read_network(data, {threads}, reporter);
    hold_out(options, split);
    return split;
  }
  if (data.before == options.time)
    split.whole_data.before.reset();  // the config that a model was trained with
  Network whole = read_network(split.whole_data, {threads}, reporter);
  Reporter quiet;
  split.past = read_network(split.data, {threads}, quiet);
  // A paper is dated by its year alone, and a year that the split cuts is not part of the past.
  split.start = round_down(split.is_bibliography() ? std::floor(*options.time) : *options.time);
  add_later(std::move(whole), split, reporter);
  return split;
}

std::vector<int> find_relations(const Network& network, const std::vector<std::string>& names) {
  std::vector<int> found;
  std::vector<std::string> known;
  for (const Relation& relation : network.relations) {
    if (names.empty() || std::ranges::any_of(names, std::bind_front(same_name, relation.name)))
      found.push_back(static_cast<int>(known.size()));
    known.push_back(relation.name);
  }
  for (const std::string& name : names) {
    if (std::ranges::none_of(known, std::bind_front(same_name, name)))
      throw InputError(
          fmt::format("there is no relation '{}'; the data has {}", name, fmt::join(known, ", ")));
  }
  return found;
}

std::vector<Row> match_rows(const std::vector<std::string>& ids, const std::vector<std::string>& known) {
  const auto rows = places_of<Row>(known);
  std::vector<Row> matches(ids.size());
  std::ranges::transform(ids, matches.begin(),
                         [&](const std::string& id) { return value_or(rows, id, kNoRow); });
  return matches;
}

}  // namespace carl::eval
