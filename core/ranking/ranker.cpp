#include "core/ranking/ranker.h"

#include <deque>
#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// So many queries share a pass over the compact vectors.
constexpr Index kScannedTogether = 4;

/// Of length 1, or else zero; empty for a type with no sentence vectors.
std::vector<float> sentence_of(const Model& model, const Seed& seed) {
  const LazyMatrix& table = model.nodes[seed.type].sentence_vectors;
  std::vector<float> sum = seed.sentence;
  sum.resize(table.cols());
  if (seed.form != Form::node) return sum;
  for (const Row row : seed.rows) add_scaled(sum, 1, table.row(row));
  set_length(sum);
  return sum;
}

}  // namespace

Ranker::Ranker(const RunContext& context, const ModelIndex& index) : context_(context), index_(&index) {
  if (!context.backend.is_host()) throw std::logic_error("searches need the CPU back end");
}

void Ranker::prepare() const {
  for (TypeId type = 0; type < index_->model().types.size(); ++type) {
    std::ignore = sources(type);
    std::ignore = vectors_of(type);
    std::ignore = sentences_of(type);
  }
}

const FeatureSchema& Ranker::schema(ListKind kind) {
  if (const auto found = schemas_.find(kind); found != schemas_.end()) return found->second;
  return schemas_.try_emplace(kind, index_->model(), index_->arcs(), kind).first->second;
}

const FeatureSchema& Ranker::schema(const Seed& seed, TypeId to, std::optional<ArcId> arc) {
  if (arc && index_->arcs()[*arc].from != seed.type) arc.reset();
  return schema({seed.form, seed.type, to, arc});
}

Sources Ranker::sources(TypeId documents) const {
  const Model& model = index_->model();
  return {&model, &index_->arcs(), model.has_text(documents) ? &index_->keywords(documents) : nullptr};
}

VectorTable Ranker::vectors_of(TypeId type) const {
  const Model& model = index_->model();
  return {&model.vectors, model.types.first(type), &index_->compact_vectors(type)};
}

VectorTable Ranker::sentences_of(TypeId type) const {
  const LazyMatrix& vectors = index_->model().nodes[type].sentence_vectors;
  return vectors.empty() ? VectorTable() : VectorTable{&vectors, 0, &index_->compact_sentences(type)};
}

void Ranker::examine(std::span<const Query> queries, const std::set<TypeId>& results,
                     const std::function<void(Index, std::span<FeatureExtractor>)>& work) const {
  const Model& model = index_->model();
  const auto requests_of = [&](const Seed& seed, std::span<const float> sentence) {
    const TypeId documents = document_type(model, seed.type);
    std::vector<ScannedCosines::Request> requests{{vectors_of(documents), seed.vector},
                                                  {sentences_of(seed.type), sentence}};
    for (TypeId type = 0; type < model.types.size(); ++type)
      requests.push_back(
          {results.contains(type) && type != documents ? vectors_of(type) : VectorTable(), seed.vector});
    return requests;
  };
  // An index that has yet to be made is made here, where it can use every thread.
  for (const Query& query : queries) {
    for (const Seed& seed : query.seeds) requests_of(seed, {});
  }
  parallel_for(std::ssize(queries), kScannedTogether, context_.threads, [&](Index begin, Index end) {
    std::deque<std::vector<float>> sentences;
    std::vector<ScannedCosines::Request> requests;
    for (const Query& query : queries.subspan(begin, end - begin)) {
      for (const Seed& seed : query.seeds)
        std::ranges::copy(requests_of(seed, sentences.emplace_back(sentence_of(model, seed))),
                          std::back_inserter(requests));
    }
    const std::vector<ScannedCosines> scanned = ScannedCosines::scan(context_.backend, requests);
    const ScannedCosines* next = scanned.data();
    for (Index i = begin; i < end; ++i) {
      std::vector<FeatureExtractor> extractors;
      for (const Seed& seed : queries[i].seeds) {
        extractors.emplace_back(
            sources(document_type(model, seed.type)), seed,
            FeatureExtractor::Cosines{next, next + 1, std::span(next + 2, model.types.size())});
        next += 2 + model.types.size();
      }
      work(i, extractors);
    }
  });
}

void Ranker::scan(std::span<const Query> queries, TypeId type,
                  const std::function<void(Index, const ScannedCosines&)>& work) const {
  const VectorTable table = vectors_of(type);
  parallel_for(std::ssize(queries), kScannedTogether, context_.threads, [&](Index begin, Index end) {
    std::deque<std::vector<float>> vectors;
    std::vector<ScannedCosines::Request> requests;
    for (Index i = begin; i < end; ++i)
      requests.push_back({table, vectors.emplace_back(queries[i].vector())});
    for (Index i = begin; const ScannedCosines& cosines : ScannedCosines::scan(context_.backend, requests))
      work(i++, cosines);
  });
}

}  // namespace carl
