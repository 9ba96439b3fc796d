#include "core/infer.h"

#include <fmt/format.h>

#include <unordered_map>

#include "core/finish.h"
#include "core/node_content.h"
#include "core/vector_math.h"
#include "kernels/error.h"

namespace carl {
namespace {

constexpr NodeId kUnknown = -1;

Content new_content(const Model& model, const Corpus& corpus) {
  Content content = text_content(model, model.vocabulary.translate(corpus));
  content.features.assign(model.features.size(), {{}, std::vector<std::int32_t>(corpus.texts.size(), -1)});
  return content;
}

void add_features(const Model& model, const Network& fresh,
                  const std::map<std::string, std::filesystem::path>& files, Reporter& reporter,
                  Content& content) {
  for (const auto& [name, path] : files) {
    const auto scaling = std::ranges::find(model.features, model.types.find(name), &FeatureScaling::type);
    if (scaling == model.features.end())
      throw InputError(fmt::format("{}: the model was trained without features of {}", path.string(), name));
    const TypeId type = fresh.types.find(name);
    if (fresh.nodes[type].described == 0) {
      reporter.warn(
          fmt::format("{} is not used, as new nodes of type {} get no vectors", path.string(), name));
      continue;
    }
    Features& features = content.features[scaling - model.features.begin()];
    features = read_features(path, fresh.types, type, fresh.nodes[type], reporter);
    if (features.values.cols != std::ssize(scaling->shift)) {
      throw InputError(fmt::format("{} has {} columns, and the model was trained with {}", path.string(),
                                   features.values.cols, scaling->shift.size()));
    }
    apply_scaling(*scaling, features.values);
  }
  for (std::size_t set = 0; set < model.features.size(); ++set) {
    const std::string& name = model.types.name(model.features[set].type);
    const TypeId type = fresh.types.find(name);
    const auto rows = std::span(content.features[set].row_of_node)
                          .subspan(fresh.types.first(type), fresh.nodes[type].described);
    if (const Index missing = std::ranges::count(rows, -1); missing > 0) {
      reporter.warn(
          fmt::format("the model was trained with features of {0}, and {1} new nodes have none; give them "
                      "with --features {0}=FILE.npy",
                      name, missing));
    }
  }
}

/// For each node of `fresh`, the model's node with its type and id.
std::vector<NodeId> match_nodes(const Model& model, const Network& fresh) {
  std::vector<NodeId> old(fresh.types.nodes(), kUnknown);
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    std::unordered_map<std::string_view, NodeId> wanted;
    for (Row row = 0; row < fresh.types.count(type); ++row)
      wanted.emplace(fresh.nodes[type].ids[row], fresh.types.first(type) + row);
    const TypeId theirs = model.types.find(fresh.types.name(type));
    for (Row row = 0; row < model.types.count(theirs); ++row) {
      const auto found = wanted.find(model.nodes[theirs].ids[row]);
      if (found != wanted.end()) old[found->second] = model.types.first(theirs) + row;
    }
  }
  return old;
}

/// For each node of `fresh`, the weighted sum of its old neighbours' unit vectors. An edge within one type
/// is part of the record of its first end, so only that end uses it.
HostMatrix sum_neighbours(const Model& model, const Network& fresh, const std::vector<NodeId>& old,
                          Reporter& reporter) {
  HostMatrix sums = HostMatrix::zeros(fresh.types.nodes(), model.trained.cols);
  for (const Relation& relation : fresh.relations) {
    const TypeId from = model.types.find(fresh.types.name(relation.from));
    const TypeId to = model.types.find(fresh.types.name(relation.to));
    if (relation.edges.empty() || model.is_hub(from) || model.is_hub(to)) continue;
    const float factor = neighbour_weight(model, from, to);
    const auto use = [&](TypeId type, Row row, NodeId other, float weight) {
      if (row >= fresh.nodes[type].described || old[other] == kUnknown) return false;
      const auto theirs = model.trained.row(old[other]);
      add_scaled(sums.row(fresh.types.first(type) + row), factor * weight * inverse_length(theirs), theirs);
      return true;
    };
    Index used = 0;
    for (const Edge& edge : relation.edges) {
      const bool forward =
          use(relation.from, edge.from, fresh.types.first(relation.to) + edge.to, edge.weight);
      const bool backward =
          relation.from != relation.to &&
          use(relation.to, edge.to, fresh.types.first(relation.from) + edge.from, edge.weight);
      used += forward || backward ? 1 : 0;
    }
    reporter.note(fmt::format("  {}: {} of {} edges lead to nodes of the model; the rest are not used",
                              relation.name, used, relation.edges.size()));
  }
  return sums;
}

}  // namespace

std::map<std::string, NamedVectors> embed(const Workplace& place, const Model& model, const Network& fresh,
                                          const std::map<std::string, std::filesystem::path>& feature_files) {
  Content content = new_content(model, fresh.corpus);
  add_features(model, fresh, feature_files, place.reporter, content);
  const std::vector<NodeId> old = match_nodes(model, fresh);
  const HostMatrix neighbours = sum_neighbours(model, fresh, old, place.reporter);
  Encoder encoder(place.backend, model.encoder);

  std::map<std::string, NamedVectors> results;
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    const NodeSet& set = fresh.nodes[type];
    if (set.described == 0) continue;
    const std::string& name = fresh.types.name(type);
    const TypeId in_model = model.types.find(name);
    std::vector<NodeId> nodes(set.described);
    std::iota(nodes.begin(), nodes.end(), fresh.types.first(type));
    NamedVectors& result = results[name] = {{set.ids.begin(), set.ids.begin() + set.described},
                                            encoder.encode(content, nodes, place.reporter)};

    std::vector<Index> blank;
    for (Index row = 0; row < set.described; ++row) {
      finish_new_node(model, in_model, neighbours.row(nodes[row]), result.vectors.row(row));
      if (inverse_length(result.vectors.row(row)) == 0) blank.push_back(row);
    }
    if (const Index known = std::ranges::count_if(nodes, [&](NodeId node) { return old[node] != kUnknown; });
        known > 0) {
      place.reporter.note(
          fmt::format("  {} ids of {} are in the model already, and are embedded afresh from their records",
                      known, name));
    }
    if (!blank.empty()) {
      place.reporter.warn(
          fmt::format("{} new nodes of type {} (the first is '{}') have no word, feature or edge that the "
                      "model knows; their vectors are zero",
                      blank.size(), name, set.ids[blank.front()]));
    }
  }
  return results;
}

TypeId text_type(const Model& model) {
  if (model.text_types.empty()) throw InputError("the model was trained without text");
  return model.text_types.front();
}

std::vector<float> embed_text(const Workplace& place, const Model& model, const std::string& text) {
  const TypeId type = text_type(model);
  CorpusBuilder builder(1);
  builder.add(text);
  const Content content = new_content(model, std::move(builder).finish());
  if (!content.has(0)) throw InputError("the text has no word that the model knows");
  Reporter quiet;
  std::vector<float> vector =
      Encoder(place.backend, model.encoder).encode(content, std::vector<NodeId>{0}, quiet).values;
  finish_new_node(model, type, std::vector<float>(vector.size()), vector);
  return vector;
}

}  // namespace carl
