#include "core/new_nodes/infer.h"

#include <fmt/format.h>

#include "core/finish/finish.h"
#include "core/model/node_content.h"
#include "core/model/vector_math.h"
#include "core/new_nodes/summary.h"
#include "core/pretrained/sentence_model.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {

struct EncodedNodes {
  std::vector<NodeId> nodes;  ///< in rising order
  HostMatrix vectors;

  [[nodiscard]] bool has(NodeId node) const { return std::ranges::binary_search(nodes, node); }
  [[nodiscard]] std::span<const float> vector_of(NodeId node) const {
    return vectors.row(std::ranges::lower_bound(nodes, node) - nodes.begin());
  }
};

namespace {

/// Whether a node's vector comes from its record. In a model with no content at all, that is from its edges
/// to old nodes.
bool is_read(const Model& model, const NewRecords& records, NodeId node) {
  const TypeId type = records.model_type(node);
  return records.is_described(node) &&
         (model.has_any_content() ? model.has_content(type) : !model.is_hub(type));
}

/// For each node, the weighted sum of the directions of those neighbours that have one by now, among the
/// records' trained or final `vectors`. An edge within one type is part of the record of its first end, if
/// that has one, and then serves it alone.
HostMatrix sum_neighbours(const Model& model, const NewRecords& records, const HostMatrix& vectors) {
  HostMatrix sums = HostMatrix::zeros(vectors.rows, vectors.cols);
  for (const Relation& relation : records.fresh.relations) {
    const TypeId from_type = records.model_types[relation.from];
    const TypeId to_type = records.model_types[relation.to];
    if (model.is_hub(from_type) || model.is_hub(to_type)) continue;
    const float factor = neighbour_weight(model, from_type, to_type);
    const auto use = [&](NodeId node, NodeId other, float weight) {
      const auto theirs = vectors.row(other);
      add_scaled(sums.row(node), factor * weight * inverse_length(theirs), theirs);
    };
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = records.fresh.types.ends(relation, edge);
      use(from, to, edge.weight);
      if (from_type != to_type || !records.is_described(from)) use(to, from, edge.weight);
    }
  }
  return sums;
}

/// The vectors of the nodes that `wanted` accepts. An old node must be among `read`.
VectorsByType collect(const Model& model, const NewRecords& records, const EncodedNodes& read,
                      const std::function<bool(NodeId)>& wanted) {
  VectorsByType all;
  for (NodeId node{}; node < records.fresh.types.nodes(); ++node) {
    if (!wanted(node)) continue;
    const auto values = records.is_new(node) ? records.vectors.row(node) : read.vector_of(node);
    NamedVectors& found = all[model.types.name(records.model_type(node))];
    found.ids.push_back(records.id(node));
    found.vectors.add_row(values);
  }
  return all;
}

}  // namespace

Embedder::Embedder(const RunContext& context, const ModelIndex& index)
    : context_(context),
      index_(&index),
      translate_(index.model().vocabulary),
      encoder_(Encoder::frozen(context.backend, index.model().encoder)),
      placer_(context, index) {}

void Embedder::prepare() {
  const Model& model = index_->model();
  if (sentence_encoder_ || !model.pretrained) return;
  SentenceModel weights = read_sentence_model(*model.pretrained, "of the model");
  if (weights.dim() != std::ssize(model.features.back().shift))
    throw InputError("the model is damaged: its pretrained encoder is not the one that it was trained with");
  sentence_encoder_.emplace(context_.backend, context_.threads, std::move(weights));
}

HostMatrix Embedder::sentence_vectors(std::span<const std::string> texts) {
  prepare();
  return sentence_encoder_.value().encode(
      texts, texts.size() > 1 ? context_.progress("the pretrained encoder") : nullptr);
}

void Embedder::add_sentences(Features sentences, Content& content) const {
  apply_scaling(index_->model().features.back(), sentences.values);
  content.features.back() = std::move(sentences);
}

Content Embedder::content_of(NewRecords& records, const FeatureFiles& features) {
  const Model& model = index_->model();
  const Network& fresh = records.fresh;
  Content content = new_content(model, fresh, translate_(fresh.corpus), features, context_.reporter);
  if (model.pretrained) {
    for (TypeId type = 0; type < fresh.types.size(); ++type) {
      const NodeSet& nodes = fresh.nodes[type];
      if (!model.has_text(records.model_types[type]) || nodes.texts.empty()) continue;
      records.sentence_vectors[type] = nodes.sentence_vectors.empty()
                                           ? sentence_vectors(std::span(nodes.texts).first(nodes.described))
                                           : nodes.sentence_vectors.all();
    }
    add_sentences(
        sentence_features(fresh.types,
                          [&](TypeId type) -> const HostMatrix& { return records.sentence_vectors[type]; }),
        content);
  }
  if (!records.retitled.empty()) {
    context_.reporter.warn(fmt::format("{} the id of another title in the model; the first is '{}'",
                                       counted(std::ssize(records.retitled), "record has", "records have"),
                                       records.id(records.retitled.front())));
  }
  return content;
}

EncodedNodes Embedder::encode(const Content& content, const std::function<bool(NodeId)>& wanted,
                              NewRecords& records) {
  const Model& model = index_->model();
  EncodedNodes encoded;
  for (NodeId node{}; node < records.fresh.types.nodes(); ++node) {
    if (wanted(node)) encoded.nodes.push_back(node);
  }
  if (encoded.nodes.empty()) return encoded;
  encoded.vectors = encoder_.encode(content, encoded.nodes, context_.progress("encoding"));
  const HostMatrix neighbours = sum_neighbours(model, records, records.trained);
  const HostMatrix finished =
      model.has_any_content() ? HostMatrix{} : sum_neighbours(model, records, records.vectors);
  for (Index i = 0; i < encoded.vectors.rows; ++i) {
    const NodeId node = encoded.nodes[i];
    const std::span<float> vector = encoded.vectors.row(i);
    // With no content, its neighbours are all there is to go by, whether or not the model propagates.
    if (inverse_length(vector) == 0)
      add_scaled(vector, inverse_length(neighbours.row(node)), neighbours.row(node));
    if (records.is_new(node)) std::ranges::copy(vector, records.trained.row(node).begin());
    const TypeId type = records.model_type(node);
    const float rank = index_->rank_at(type, records.own_time(node));
    if (finished.empty()) {
      finish_new_node(model, type, neighbours.row(node), rank, vector);
    } else {
      // Only their final vectors have the spectral embedding and the pull of hubs.
      std::ranges::copy(finished.row(node), vector.begin());
      set_length(vector);
      add_activity_prior(model, type, rank, vector);
    }
    if (records.is_new(node)) std::ranges::copy(vector, records.vectors.row(node).begin());
  }
  return encoded;
}

Embedding Embedder::embed(const Network& fresh, const FeatureFiles& features, Placement method) {
  return embed(NewRecords(*index_, fresh), features, method);
}

Embedding Embedder::embed(NewRecords records, const FeatureFiles& features, Placement method) {
  const Model& model = index_->model();
  const Content content = content_of(records, features);
  const EncodedNodes read =
      encode(content, [&](NodeId node) { return is_read(model, records, node); }, records);
  // Nodes with features but no record come second, as their edges lead to the nodes that were just read.
  encode(
      content, [&](NodeId node) { return records.is_new(node) && !read.has(node) && content.has(node); },
      records);
  placer_.place(method, records);

  VectorsByType vectors =
      collect(model, records, read, [&](NodeId node) { return read.has(node) || records.is_new(node); });
  report_new_nodes(model, records, vectors, context_.reporter);
  return {std::move(records), std::move(vectors)};
}

Embedding Embedder::embed_records(const Network& fresh, const FeatureFiles& features) {
  const Model& model = index_->model();
  NewRecords records(*index_, fresh);
  const EncodedNodes read = encode(
      content_of(records, features), [&](NodeId node) { return is_read(model, records, node); }, records);
  VectorsByType vectors = collect(model, records, read, [&](NodeId node) { return read.has(node); });
  return {std::move(records), std::move(vectors)};
}

std::vector<float> Embedder::embed_text(const std::string& text, TypeId type) {
  std::vector<float> vector = text_vectors({&text, 1}, type).vectors.values;
  if (inverse_length(vector) == 0)
    throw InputError("the text has no word that the model knows well enough to give it a vector");
  return vector;
}

Embedder::TextVectors Embedder::text_vectors(std::span<const std::string> texts, TypeId type) {
  const Model& model = index_->model();
  CorpusBuilder builder(context_.threads);
  builder.add_all(texts);
  const Corpus corpus = std::move(builder).finish();
  Content content = new_content(model, translate_(corpus));
  TextVectors found{HostMatrix::zeros(std::ssize(texts), model.vectors.cols()), {}};
  if (model.pretrained && !corpus.words.empty()) {
    found.sentences = sentence_vectors(texts);
    for (Index text = 0; text < std::ssize(texts); ++text) {
      if (corpus.texts[text].empty()) std::ranges::fill(found.sentences.row(text), 0);
    }
    NodeTypes one_type;
    one_type.add("text", std::ssize(texts));
    add_sentences(sentence_features(one_type, [&](TypeId) -> const HostMatrix& { return found.sentences; }),
                  content);
  }
  std::vector<NodeId> known;
  for (NodeId text{}; text < std::ssize(texts); ++text) {
    if (content.has(text)) known.push_back(text);
  }
  HostMatrix encoded =
      encoder_.encode(content, known, known.size() > 1 ? context_.progress("encoding") : nullptr);
  const std::vector<float> no_neighbours(encoded.cols);
  for (Index i = 0; i < encoded.rows; ++i) {
    finish_new_node(model, type, no_neighbours, 1, encoded.row(i));
    std::ranges::copy(encoded.row(i), found.vectors.row(known[i]).begin());
  }
  return found;
}

VectorsByType embed(const RunContext& context, const Model& model, const Network& fresh,
                    const FeatureFiles& features, Placement method) {
  ModelIndex index(model);
  return Embedder(context, index).embed(fresh, features, method).vectors;
}

TypeId text_type(const Model& model, const std::string& requested) {
  if (model.text_types.empty()) throw InputError("the model was trained without text");
  const bool has_text = !requested.empty() && model.has_text(model.types.find(requested));
  return has_text ? model.types.find(requested) : model.text_types.front();
}

}  // namespace carl
