#include "core/new_nodes/update.h"

#include "core/finish/outside_works.h"
#include "core/model/vector_math.h"
#include "core/network/schema.h"
#include "core/topics/find_topics.h"

namespace carl {
namespace {

const NodeOrigin& origin_of(const Revision& revision, NodeId node) {
  const NodeTypes& types = revision.network.types;
  return revision.origins[types.type_of(node)][types.row_of(node)];
}

/// The replaced nodes, and those with no content that are linked to nothing else: a paper's one-time authors.
std::vector<bool> replaced_nodes(const Model& model, const Revision& revision) {
  const NodeTypes& types = revision.network.types;
  std::vector<bool> replaced(types.nodes());
  for (NodeId node{}; node < types.nodes(); ++node) replaced[node] = origin_of(revision, node).is_replaced;
  if (std::ranges::count(replaced, true) == 0) return replaced;
  std::vector<bool> near_replaced(types.nodes());
  std::vector<bool> near_others(types.nodes());
  for (const Relation& relation : revision.network.relations) {
    for (const Edge& edge : relation.edges) {
      const auto [from, to] = types.ends(relation, edge);
      (replaced[to] ? near_replaced : near_others)[from] = true;
      (replaced[from] ? near_replaced : near_others)[to] = true;
    }
  }
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (model.is_document(type) || model.has_content(type) || model.is_hub(type)) continue;
    for (NodeId node = types.first(type); node < types.end(type); ++node) {
      if (near_replaced[node] && !near_others[node]) replaced[node] = true;
    }
  }
  return replaced;
}

}  // namespace

Update::Update(Revision revision, Embedder& embedder, const ModelIndex& index, const UpdateOptions& options)
    : revision_(std::move(revision)),
      threads_(options.threads),
      renewed_(replaced_nodes(index.model(), revision_)) {
  const Model& model = index.model();
  choose_subjects(model, options.embeds_known);
  KnownNodes revised(revision_.network);
  subject_of_.assign(revision_.network.types.nodes(), kNoNode);
  std::vector<NodeId> held;
  std::vector<bool> renewed;
  for (TypeId type = 0; type < subjects_.types.size(); ++type) {
    for (const std::string& id : subjects_.nodes[type].ids) {
      const NodeId node = revision_.network.types.node(type, revised.find(type, id));
      const Row old = origin_of(revision_, node).row;
      subject_of_[node] = static_cast<NodeId>(held.size());
      held.push_back(old == kNoRow ? NewRecords::kNew : model.types.node(type, old));
      renewed.push_back(renewed_[node]);
    }
  }
  embedding_.emplace(embedder.embed(NewRecords(model, subjects_, std::move(held), renewed), options.features,
                                    options.method));
}

void Update::choose_subjects(const Model& model, bool embeds_known) {
  const Topology& network = revision_.network;
  const NodeTypes& types = network.types;
  std::vector<bool> is_subject(types.nodes());
  std::vector<bool> is_described(types.nodes());
  std::vector<std::vector<Row>> described(types.size());
  for (TypeId type = 0; type < types.size() && type != revision_.outside; ++type) {
    for (Row row{}; row < types.count(type); ++row) {
      const NodeId node = types.node(type, row);
      const NodeOrigin& origin = revision_.origins[type][row];
      const bool is_new = origin.row == kNoRow;
      const bool is_wanted =
          origin.is_given && !is_new &&
          (embeds_known || inverse_length(model.vectors.row(model.types.node(type, origin.row))) == 0);
      is_subject[node] = is_new || renewed_[node] || origin.has_new_text || is_wanted;
      is_described[node] =
          is_subject[node] && (origin.is_given || !entry_of(network.nodes[type].texts, row).empty());
      if (is_described[node]) described[type].push_back(row);
    }
  }
  subjects_ = records_of(network, {}, described, [&](const Relation& relation, const Edge& edge) {
    if (relation.to == revision_.outside) return false;
    const auto [from, to] = types.ends(relation, edge);
    // A paper's vector comes from its own record, and not from the old papers that turn out to cite it.
    if (relation.from == relation.to && network.records && is_described[to] && !is_subject[from])
      return false;
    const Index from_the_end = std::ssize(relation.edges) - (&edge - relation.edges.data());
    return is_subject[from] || is_subject[to] ||
           from_the_end <= revision_.new_edges[&relation - network.relations.data()];
  });
  if (revision_.outside) subjects_.set_outside_works_apart();
  CorpusBuilder texts(threads_);
  for (const NodeSet& nodes : subjects_.nodes) {
    for (Row row{}; row < std::ssize(nodes.ids); ++row) texts.add(std::string(entry_of(nodes.texts, row)));
  }
  subjects_.corpus = std::move(texts).finish();
  if (network.records) subjects_.metapaths = bibliography::metapaths();
}

void Update::carry_vectors(Model& model) const {
  const NodeTypes& types = revision_.network.types;
  const NewRecords& records = embedding_->records;
  for (const auto& [matrix, embedded] :
       {std::pair(&model.trained, &records.trained), std::pair(&model.vectors, &records.vectors)}) {
    HostMatrix carried = HostMatrix::zeros(types.nodes(), matrix->cols());
    for (NodeId node{}; node < types.nodes(); ++node) {
      const NodeId subject = subject_of_[node];
      const Row old = origin_of(revision_, node).row;
      if (subject != kNoNode && records.is_new(subject)) {
        std::ranges::copy(embedded->row(subject), carried.row(node).begin());
      } else if (old != kNoRow) {
        std::ranges::copy(matrix->row(model.types.node(types.type_of(node), old)), carried.row(node).begin());
      }
    }
    *matrix = std::move(carried);
  }
}

/// The word indexes and the sentence vectors.
void Update::carry_texts(TypeId type, Model& model) {
  NodeSet& nodes = revision_.network.nodes[type];
  const NodeSet& old = model.nodes[type];
  std::vector<Row> new_rows(old.ids.size(), kNoRow);
  std::vector<Row> changed;
  std::vector<std::string> names, texts;
  if (model.pretrained)
    nodes.sentence_vectors = HostMatrix::zeros(std::ssize(nodes.ids), old.sentence_vectors.cols());
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    const NodeOrigin& origin = revision_.origins[type][row];
    std::span<const float> sentence;
    if (origin.row != kNoRow && !origin.has_new_text) {
      new_rows[origin.row] = row;
      if (model.pretrained) sentence = old.sentence_vectors.row(origin.row);
    } else {
      changed.push_back(row);
      names.push_back(nodes.names[row]);
      texts.emplace_back(entry_of(nodes.texts, row));
      const NodeId subject = subject_of_[revision_.network.types.node(type, row)];
      if (subject != kNoNode) sentence = embedding_->records.sentence_vector(subject);
    }
    if (!sentence.empty()) std::ranges::copy(sentence, nodes.sentence_vectors.own().row(row).begin());
  }
  model.indexes[type].names.revise(new_rows, WordIndex::of(names, threads_), changed);
  model.indexes[type].texts.revise(new_rows, WordIndex::of(texts, threads_), changed);
}

/// The nodes that get new vectors are left in no topic.
void Update::carry_topics(Topics& topics) const {
  const NodeTypes& types = revision_.network.types;
  std::vector subtopics(types.count(topics.type), kNoTopic);
  for (Row row{}; const NodeOrigin& origin : revision_.origins[topics.type]) {
    if (origin.row != kNoRow && !renewed_[types.node(topics.type, row)])
      subtopics[row] = topics.subtopic_of[origin.row];
    ++row;
  }
  topics.subtopic_of = std::move(subtopics);
}

Model Update::apply(Model model) {
  if (!model.topics) model.topics = find_topics(model, threads_);  // the ones that it has shown so far
  carry_topics(*model.topics);
  carry_vectors(model);
  for (const TypeId type : model.text_types) carry_texts(type, model);
  std::vector<std::pair<NodeId, std::vector<float>>> revived;
  for (NodeId node{}; node < revision_.network.types.nodes(); ++node) {
    if (const AliasRow* alias = origin_of(revision_, node).revived) revived.emplace_back(node, alias->vector);
  }
  static_cast<Topology&>(model) = std::move(revision_.network);
  model.added_edges = std::move(revision_.added_edges);
  model.unlearned_edges = std::move(revision_.unlearned_edges);
  if (revision_.outside && !model.outside) {
    model.type_means.add_row(std::vector<float>(model.vectors.cols()));
    model.indexes.emplace_back();
  }
  model.outside = revision_.outside;
  if (model.outside) place_outside_works(model);
  for (const auto& [node, vector] : revived) std::ranges::copy(vector, model.vectors.own().row(node).begin());
  place_in_topics(model, threads_);
  return model;
}

void forget_unused_words(Model& model) {
  if (!model.keeps_texts) return;
  Vocabulary kept;
  HostMatrix vectors;
  for (Index word = 0; word < model.vocabulary.size(); ++word) {
    const auto has_word = [&](TypeId type) {
      return model.indexes[type].texts.find(model.vocabulary.words[word]).has_value();
    };
    if (std::ranges::none_of(model.text_types, has_word)) continue;
    kept.words.push_back(model.vocabulary.words[word]);
    kept.idf.push_back(model.vocabulary.idf[word]);
    vectors.add_row(model.encoder.words.row(word));
  }
  if (kept.size() == 0) return;  // an encoder needs a word
  model.vocabulary = std::move(kept);
  model.encoder.words = std::move(vectors);
}

}  // namespace carl
