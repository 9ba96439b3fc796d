#include "core/search/queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/io/stop_words.h"
#include "core/model/vector_math.h"
#include "core/search/seeds_by_topic.h"

namespace carl {

Embedder& QueryMaker::embedder() {
  if (!embedder_) embedder_.emplace(context_, *index_);
  return *embedder_;
}

NodeId QueryMaker::find(const std::string& typed) {
  const NodeId node = finder_->find(typed);
  const std::string name = typed.substr(typed.find(':') + 1);
  if (id_of(index_->model(), node) == name) return node;
  const NodeView view(*index_, node);
  std::string note = fmt::format("Taking '{}' for {}", typed, view.key());
  if (view.name != view.id) note += fmt::format(" ({})", view.name);
  if (const std::optional<NodeId> other = finder_->better_known(node, name)) {
    const NodeView likelier(*index_, *other);
    note += fmt::format(", with {}. The name also fits {}, with {}", view.links_text(), likelier.key(),
                        likelier.links_text());
  }
  context_.reporter.note(note);
  return node;
}

std::vector<Seed> QueryMaker::seeds_of(std::span<const NodeId> nodes, float weight) const {
  const Model& model = index_->model();
  const std::set<NodeId> distinct(nodes.begin(), nodes.end());
  std::vector<Seed> seeds;
  for (const NodeId node : nodes) {
    const TypeId type = model.types.type_of(node);
    if (std::ranges::count(seeds, type, &Seed::type) > 0) continue;
    Seed& seed = seeds.emplace_back(Seed{Form::node, type, std::vector<float>(model.vectors.cols())});
    const std::ranges::subrange same(distinct.lower_bound(model.types.first(type)),
                                     distinct.lower_bound(model.types.end(type)));
    const Index count = std::ranges::distance(same);
    for (const NodeId each : same) {
      const auto vector = model.vectors.row(each);
      seed.rows.push_back(model.types.row_of(each));
      add_scaled(seed.vector, count > 1 ? inverse_length(vector) : 1, vector);
    }
    seed.weight = weight * count / distinct.size();
  }
  return seeds;
}

Query QueryMaker::of_nodes(std::span<const NodeId> nodes) {
  if (nodes.empty()) throw InputError("give at least one node");
  std::string label = NodeView(*index_, nodes.front()).key();
  if (nodes.size() > 1) label += fmt::format(" and {} more", nodes.size() - 1);
  return {std::move(label), seeds_of(nodes, 1)};
}

std::vector<NodeId> QueryMaker::find(const std::vector<std::string>& typed) {
  std::vector<NodeId> nodes(typed.size());
  std::ranges::transform(typed, nodes.begin(), [&](const std::string& one) { return find(one); });
  return nodes;
}

void QueryMaker::add_unlike(std::span<const NodeId> nodes, Query& query) const {
  constexpr float kWeight = -0.5F;  // at -1, the results would lose what both kinds of seed have in common
  std::ranges::move(seeds_of(nodes, kWeight), std::back_inserter(query.seeds));
}

void QueryMaker::add_subject(const Query& subject, Query& query) {
  constexpr float kShareOfSubject = 0.5F;
  for (Seed& seed : query.seeds) seed.weight *= 1 - kShareOfSubject;
  query.seeds.emplace_back(subject.seeds.front()).weight = kShareOfSubject;
  std::ranges::copy(subject.notes, std::back_inserter(query.notes));
}

void QueryMaker::add_parts(Index k, Query& query) const {
  for (const std::vector<NodeId>& nodes : seeds_by_topic(*index_, query, k))
    query.seeds.emplace_back(std::move(seeds_of(nodes, 0).front())).is_part = true;
}

void QueryMaker::add_words(std::vector<std::string> words, Query& query) const {
  constexpr std::size_t kFewWords = 24;
  constexpr std::size_t kNamed = 20;
  const Model& model = index_->model();
  Seed& seed = query.seeds.front();
  const Form form_of_text = words.size() > kFewWords ? Form::text : Form::words;
  seed.form = seed.ties.empty() ? form_of_text : Form::record;
  if (!model.has_text(seed.type)) return;
  const auto has_its_stem = [&](const std::string& word) {
    Keywords::Counts counts;
    index_->keywords(seed.type).count({&word, 1}, 1, counts);
    return !counts.empty();
  };
  std::vector<std::string> unknown;
  for (std::string& word : words) {
    if (has_its_stem(word)) {
      seed.words.push_back(std::move(word));
    } else if (unknown.size() <= kNamed && std::ranges::count(unknown, word) == 0 &&
               // A model of an earlier format has indexed its names alone, and its encoder knows more.
               (!model.nodes[seed.type].texts.empty() ||
                std::ranges::count(model.vocabulary.words, word) == 0)) {
      unknown.push_back(std::move(word));
    }
  }
  seed.unknown_words = std::ranges::count_if(unknown, std::not_fn(is_stop_word));
  if (unknown.empty()) return;
  if (unknown.size() > kNamed) unknown.back() = "...";
  query.notes.push_back(fmt::format("no {} has the word{} {:.40}", model.types.name(seed.type),
                                    unknown.size() > 1 ? "s" : "", fmt::join(unknown, ", ")));
}

std::vector<Query> QueryMaker::of_texts(std::span<const std::string> texts,
                                        const std::string& requested_type) {
  const TypeId type = text_type(index_->model(), requested_type);
  const auto [vectors, sentences] = embedder().text_vectors(texts, type);
  std::vector<Query> queries;
  for (Index i = 0; i < vectors.rows; ++i) {
    Seed seed{.type = type, .vector = {vectors.row(i).begin(), vectors.row(i).end()}};
    if (!sentences.empty()) seed.sentence.assign(sentences.row(i).begin(), sentences.row(i).end());
    add_words(words_of(texts[i]), queries.emplace_back(Query{"text", {std::move(seed)}}));
  }
  return queries;
}

Query QueryMaker::of_text(const std::string& text, const std::string& requested_type) {
  Query query = std::move(of_texts({&text, 1}, requested_type).front());
  if (query.seeds.front().is_blank()) {
    throw InputError(fmt::format("the text has no word that the model knows{}",
                                 query.notes.empty() ? "" : ": " + query.notes.front()));
  }
  return query;
}

void QueryMaker::add_ties(const NewRecords& records, std::vector<Query*>& query_of) {
  const Model& model = index_->model();
  const Network& fresh = records.fresh;
  const auto tie = [&](NodeId node, NodeId other, ArcId arc, float weight) {
    if (query_of[node] == nullptr) return;
    Seed& seed = query_of[node]->seeds.front();
    if (records.old[other] >= 0) seed.ties.push_back({arc, {model.types.row_of(records.old[other]), weight}});
    const TypeId type = fresh.types.type_of(other);
    if (type == fresh.types.type_of(node) || model.has_text(records.model_types[type])) return;
    for (Mention& named : mentions_of(fresh.nodes[type], fresh.types.row_of(other)))
      seed.named.emplace_back(records.model_types[type], std::move(named));
  };
  for (std::size_t r = 0; r < fresh.relations.size(); ++r) {
    for (const Edge& edge : fresh.relations[r].edges) {
      const auto [from, to] = fresh.types.ends(fresh.relations[r], edge);
      tie(from, to, arc_of(records.model_relations[r], false), edge.weight);
      tie(to, from, arc_of(records.model_relations[r], true), edge.weight);
    }
  }
  if (!model.outside) return;
  const auto& [type_name, works, citations] = fresh.outside;
  const ArcId arc = arc_of(static_cast<int>(model.relations.size()) - 1, false);
  for (const Edge& edge : citations.edges) {
    Query* query = query_of[fresh.types.node(citations.from, edge.from)];
    const Row work = index_->outside_works().find(works.ids[edge.to], works.names[edge.to]);
    if (query != nullptr && work != kNoRow) query->seeds.front().ties.push_back({arc, {work, edge.weight}});
  }
}

std::vector<Query> QueryMaker::of_records(const Network& fresh, const FeatureFiles& features) {
  const Model& model = index_->model();
  std::optional<Embedding> embedding = embedder().embed_records(fresh, features);
  if (embedding->vectors.empty()) embedding.emplace(embedder().embed(fresh, features));
  const auto& [records, vectors] = *embedding;

  std::vector<Query> queries;
  std::vector<NodeId> nodes;
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    const Index count = fresh.nodes[type].described;
    const std::string& name = model.types.name(records.model_types[type]);
    const auto found = vectors.find(name);
    if (found == vectors.end()) {
      if (count == 0) continue;
      context_.reporter.warn(
          fmt::format("{} of type {} cannot be searched for, as the model reads no text of that type; use "
                      "carl_infer --extend, and then --node",
                      counted(count, "record"), name));
      continue;
    }
    for (Index row = 0, at = 0; row < count; ++row) {
      const NodeId node = fresh.types.node(type, static_cast<Row>(row));
      const bool embedded = at < found->second.vectors.rows && found->second.ids[at] == records.id(node);
      const auto vector = embedded ? found->second.vectors.row(at++) : records.vectors.row(node);
      Seed seed{.type = records.model_types[type], .vector = {vector.begin(), vector.end()}};
      std::ranges::copy(records.sentence_vector(node), std::back_inserter(seed.sentence));
      if (records.old[node] >= 0 && !std::ranges::binary_search(records.retitled, node))
        seed.rows = {model.types.row_of(records.old[node])};
      queries.push_back({name + ':' + records.id(node)});
      queries.back().seeds.push_back(std::move(seed));
      nodes.push_back(node);
    }
  }
  if (queries.empty()) throw InputError("the data has no record of a type that the model reads");
  std::vector<Query*> query_of(fresh.types.nodes());
  for (std::size_t i = 0; i < nodes.size(); ++i) query_of[nodes[i]] = &queries[i];
  add_ties(records, query_of);
  for (const NodeId node : nodes) add_words(fresh.corpus.words_of(node), *query_of[node]);
  return queries;
}

}  // namespace carl
