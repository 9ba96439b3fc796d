#include "core/new_nodes/infer.h"

#include <fmt/format.h>

#include "core/finish/finish.h"
#include "core/model/vector_math.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Whether a node's vector comes from its record. In a model with no content at all, that is from its edges
/// to old nodes.
bool is_read(const Model& model, const NewRecords& records, NodeId node) {
  const bool any_content = !model.text_types.empty() || !model.features.empty();
  const TypeId type = records.model_type(node);
  return records.is_described(node) && (any_content ? model.has_content(type) : !model.is_hub(type));
}

/// For each node, the weighted sum of the unit trained vectors of those neighbours that have one by now. An
/// edge within one type is part of the record of its first end, if that has one, and then serves it alone.
HostMatrix sum_neighbours(const Model& model, const NewRecords& records) {
  HostMatrix sums = HostMatrix::zeros(records.trained.rows, records.trained.cols);
  for (const Relation& relation : records.fresh.relations) {
    const TypeId from_type = records.model_types[relation.from];
    const TypeId to_type = records.model_types[relation.to];
    if (model.is_hub(from_type) || model.is_hub(to_type)) continue;
    const float factor = neighbour_weight(model, from_type, to_type);
    const auto use = [&](NodeId node, NodeId other, float weight) {
      const auto theirs = records.trained.row(other);
      add_scaled(sums.row(node), factor * weight * inverse_length(theirs), theirs);
    };
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = records.ends(relation, edge);
      use(from, to, edge.weight);
      if (from_type != to_type || !records.is_described(from)) use(to, from, edge.weight);
    }
  }
  return sums;
}

/// Finishes the encodings of `nodes`, and enters those of new nodes in the new records.
void finish_encoded(const Model& model, const std::vector<NodeId>& nodes, HostMatrix& encoded,
                    NewRecords& records) {
  if (nodes.empty()) return;
  const HostMatrix neighbours = sum_neighbours(model, records);
  for (Index i = 0; i < encoded.rows; ++i) {
    const NodeId node = nodes[i];
    const std::span<float> vector = encoded.row(i);
    // With no content, its neighbours are all there is to go by, whether or not the model propagates.
    if (inverse_length(vector) == 0)
      add_scaled(vector, inverse_length(neighbours.row(node)), neighbours.row(node));
    const bool is_new = records.old[node] == NewRecords::kNew;
    if (is_new) std::ranges::copy(vector, records.trained.row(node).begin());
    finish_new_node(model, records.model_type(node), neighbours.row(node), vector);
    if (is_new) std::ranges::copy(vector, records.vectors.row(node).begin());
  }
}

void report_edges(const NewRecords& records, Reporter& reporter) {
  for (const Relation& relation : records.fresh.relations) {
    Index old = 0;
    Index absent = 0;
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = records.ends(relation, edge);
      const NodeId least = std::min(records.old[from], records.old[to]);
      old += least >= 0 ? 1 : 0;
      absent += least == NewRecords::kAbsent ? 1 : 0;
    }
    std::string line = fmt::format("  {}: {} of {} edges are new nodes'", relation.name,
                                   std::ssize(relation.edges) - old - absent, relation.edges.size());
    if (old > 0) line += fmt::format("; {} join old nodes, whose vectors do not change", old);
    if (absent > 0) line += fmt::format("; {} are not used, as they name a node that has no record", absent);
    if (!relation.edges.empty()) reporter.note(line);
  }
}

void report_nodes(const Model& model, const NewRecords& records, TypeId type, const NamedVectors& result,
                  Reporter& reporter) {
  const NodeTypes& types = records.fresh.types;
  const auto old = std::span(records.old).subspan(types.first(type), types.count(type));
  const Index added = std::ranges::count(old, NewRecords::kNew);
  const Index known = std::ranges::count_if(old, [](NodeId node) { return node >= 0; });
  if (added + known == 0) return;
  std::string line = fmt::format("  {}: {} new nodes", types.name(type), added);
  if (known > 0) line += fmt::format(", and {} old ones, which learn nothing from these records", known);
  reporter.note(line);
  if (const Index again = result.vectors.rows - added; again > 0) {
    reporter.note(
        fmt::format("  {} ids of {} are in the model already: the output has them embedded afresh "
                    "from their records, and the model keeps its own vectors",
                    again, model.types.name(records.model_types[type])));
  }
}

void warn_of_zeros(const std::string& type, const NamedVectors& result, Reporter& reporter) {
  std::vector<Index> blank;
  for (Index row = 0; row < result.vectors.rows; ++row) {
    if (inverse_length(result.vectors.row(row)) == 0) blank.push_back(row);
  }
  if (blank.empty()) return;
  reporter.warn(
      fmt::format("{} new nodes of type {} (the first is '{}') have no word, feature or edge that the "
                  "model knows; their vectors are zero",
                  blank.size(), type, result.ids[blank.front()]));
}

}  // namespace

Embedder::Embedder(const RunContext& context, ModelIndex& index)
    : context_(context),
      index_(&index),
      encoder_(context.backend, index.model().encoder),
      placer_(context, index) {}

Embedding Embedder::embed(const Network& fresh, const FeatureFiles& features, Placement method) {
  return embed_with(fresh, features, method);
}

Embedding Embedder::embed_records(const Network& fresh, const FeatureFiles& features) {
  return embed_with(fresh, features, {});
}

Embedding Embedder::embed_with(const Network& fresh, const FeatureFiles& features,
                               std::optional<Placement> method) {
  const Model& model = index_->model();
  Embedding result{NewRecords(*index_, fresh), {}};
  NewRecords& records = result.records;
  const Content content = new_content(model, fresh, features, context_.reporter);
  if (!records.retitled.empty()) {
    context_.reporter.warn(fmt::format("{} records, such as '{}', have the id of another title in the model",
                                       records.retitled.size(), records.id(records.retitled.front())));
  }

  std::vector<NodeId> read;
  std::vector<NodeId> named;  // with features but no record: their edges lead to the nodes that are read
  for (NodeId node = 0; node < fresh.types.nodes(); ++node) {
    if (is_read(model, records, node)) {
      read.push_back(node);
    } else if (method && records.old[node] == NewRecords::kNew && content.has(node)) {
      named.push_back(node);
    }
  }
  HostMatrix afresh = encoder_.encode(content, read, context_.progress("encoding"));
  finish_encoded(model, read, afresh, records);
  HostMatrix encoded = encoder_.encode(content, named, context_.progress("encoding"));
  finish_encoded(model, named, encoded, records);
  if (method) placer_.place(*method, records);

  Index next_read = 0;
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    NamedVectors found{{}, HostMatrix::zeros(0, model.vectors.cols)};
    for (NodeId node = fresh.types.first(type); node < fresh.types.end(type); ++node) {
      const bool was_read = next_read < std::ssize(read) && read[next_read] == node;
      next_read += was_read ? 1 : 0;
      const bool is_new = records.old[node] == NewRecords::kNew;
      if (!was_read && !(is_new && method)) continue;
      const auto values = is_new ? records.vectors.row(node) : afresh.row(next_read - 1);
      found.ids.push_back(records.id(node));
      found.vectors.values.insert(found.vectors.values.end(), values.begin(), values.end());
      ++found.vectors.rows;
    }
    const std::string& name = model.types.name(records.model_types[type]);
    if (method) {
      report_nodes(model, records, type, found, context_.reporter);
      warn_of_zeros(name, found, context_.reporter);
    }
    if (!found.ids.empty()) result.vectors[name] = std::move(found);
  }
  if (method) report_edges(records, context_.reporter);
  return result;
}

std::vector<float> Embedder::embed_text(const std::string& text, TypeId type) {
  const Model& model = index_->model();
  CorpusBuilder builder(1);
  builder.add(text);
  const Content content = new_content(model, std::move(builder).finish());
  if (!content.has(0)) throw InputError("the text has no word that the model knows");
  std::vector<float> vector = encoder_.encode(content, std::vector<NodeId>{0}).values;
  finish_new_node(model, type, std::vector<float>(vector.size()), vector);
  return vector;
}

std::map<std::string, NamedVectors> embed(const RunContext& context, const Model& model, const Network& fresh,
                                          const FeatureFiles& features, Placement method) {
  ModelIndex index(model);
  return Embedder(context, index).embed(fresh, features, method).vectors;
}

TypeId text_type(const Model& model, std::optional<TypeId> requested) {
  if (model.text_types.empty()) throw InputError("the model was trained without text");
  return requested && model.has_text(*requested) ? *requested : model.text_types.front();
}

}  // namespace carl
