#include "core/ranking/ranker.h"

#include "core/model/vector_math.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// Vectors are multiplied together, as many as keep their products in the cache.
Index scanned_together(const Model& model) {
  constexpr Index kMaxProducts = Index{1} << 22;
  return std::clamp<Index>(kMaxProducts / std::max<Index>(model.types.nodes(), 1), 16, 256);
}

/// Of length 1, or else zero; empty for a type with no sentence vectors.
std::vector<float> sentence_of(const Model& model, const Seed& seed) {
  const HostMatrix& table = model.nodes[seed.type].sentence_vectors;
  std::vector<float> sum = seed.sentence;
  sum.resize(table.cols);
  if (seed.form != Form::node) return sum;
  for (const Row row : seed.rows) add_scaled(sum, 1, table.row(row));
  set_length(sum);
  return sum;
}

}  // namespace

Ranker::Ranker(const RunContext& context, ModelIndex& index)
    : context_(context), index_(&index), inverse_lengths_(index.model().types.size()) {
  if (!context.backend.is_host()) throw std::logic_error("searches need the CPU back end");
}

void Ranker::prepare() {
  for (TypeId type = 0; type < index_->model().types.size(); ++type) {
    sources(type);
    inverse_lengths(type);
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

Sources Ranker::sources(TypeId documents) {
  const Model& model = index_->model();
  return {&model, &index_->arcs(), model.has_text(documents) ? &index_->keywords(documents) : nullptr};
}

const std::vector<float>& Ranker::inverse_lengths(TypeId type) {
  const Model& model = index_->model();
  std::vector<float>& scales = inverse_lengths_[type];
  if (!scales.empty()) return scales;
  scales.resize(model.types.count(type));
  parallel_for(std::ssize(scales), Index{1} << 16, context_.threads, [&](Index begin, Index end) {
    for (auto row = static_cast<Row>(begin); row < end; ++row)
      scales[row] = inverse_length(model.vectors.row(model.types.node(type, row)));
  });
  return scales;
}

void Ranker::multiply(std::span<Scan> scans, const std::function<Input(TypeId)>& table_of,
                      std::vector<float>& memory) {
  std::size_t size = 0;
  for (const Scan& scan : scans) size += table_of(scan.type).rows;
  memory.resize(std::max(memory.size(), size));
  float* next = memory.data();
  for (auto scan = scans.begin(); scan != scans.end();) {
    const TypeId type = scan->type;
    const Input table = table_of(type);
    Output products{next, 0, table.rows};
    std::vector<float> stacked;
    for (; scan != scans.end() && scan->type == type; ++scan, ++products.rows, next += table.rows) {
      stacked.insert(stacked.end(), scan->vector.begin(), scan->vector.end());
      scan->products = {next, next + table.rows};
    }
    context_.backend.multiply({stacked.data(), products.rows, table.cols}, table, Transpose::right, products,
                              Write::overwrite);
  }
}

void Ranker::multiply(std::span<Scan> scans, std::vector<float>& memory) {
  const Model& model = index_->model();
  const auto table_of = [&](TypeId type) {
    const Index rows = std::ssize(inverse_lengths(type));
    return Input{model.vectors.slice(model.types.first(type), rows).data(), rows, model.vectors.cols};
  };
  multiply(scans, table_of, memory);
}

void Ranker::scale(const Scan& scan, float factor) const {
  const std::vector<float>& scales = inverse_lengths_[scan.type];
  for (std::size_t row = 0; row < scales.size(); ++row) scan.products[row] *= scales[row] * factor;
}

void Ranker::examine(std::span<const Query> queries, std::optional<TypeId> results,
                     const std::function<void(Index, std::span<FeatureExtractor>)>& work) {
  const Model& model = index_->model();
  const auto sentences_of = [&](TypeId type) {
    const HostMatrix& table = model.nodes[type].sentence_vectors;
    return Input{table.values.data(), table.rows, table.cols};
  };
  for (Index begin = 0, end = 0; begin < std::ssize(queries); begin = end) {
    end = std::min(begin + scanned_together(model), std::ssize(queries));
    std::vector<Scan> scans, sentence_scans, result_scans;
    std::vector<std::size_t> result_places;  // beside `scans`
    std::vector<Sources> their_sources;
    std::vector<std::size_t> first_scans;
    for (const Query& query : queries.subspan(begin, end - begin)) {
      first_scans.push_back(scans.size());
      for (const Seed& seed : query.seeds) {
        scans.push_back({document_type(model, seed.type), seed.vector});
        their_sources.push_back(sources(scans.back().type));
        result_places.push_back(result_scans.size());
        if (results && results != scans.back().type) result_scans.push_back({*results, seed.vector});
        sentence_scans.push_back({seed.type, sentence_of(model, seed)});
      }
    }
    multiply(scans, products_);
    multiply(result_scans, result_products_);
    multiply(sentence_scans, sentences_of, sentence_products_);
    parallel_for(end - begin, 1, context_.threads, [&](Index i, Index) {
      std::vector<FeatureExtractor> extractors;
      for (std::size_t at = first_scans[i]; const Seed& seed : queries[begin + i].seeds) {
        scale(scans[at], inverse_length(seed.vector));
        FeatureExtractor::Cosines cosines{scans[at].products, sentence_scans[at].products};
        if (results && results != scans[at].type) {
          scale(result_scans[result_places[at]], inverse_length(seed.vector));
          cosines.results = result_scans[result_places[at]].products;
        }
        extractors.emplace_back(their_sources[at], seed, cosines);
        ++at;
      }
      work(begin + i, extractors);
    });
  }
}

void Ranker::scan(std::span<const Query> queries, TypeId type,
                  const std::function<void(Index, std::span<const float>)>& work) {
  for (Index begin = 0, end = 0; begin < std::ssize(queries); begin = end) {
    end = std::min(begin + scanned_together(index_->model()), std::ssize(queries));
    std::vector<Scan> scans;
    for (const Query& query : queries.subspan(begin, end - begin)) scans.push_back({type, query.vector()});
    multiply(scans, products_);
    parallel_for(end - begin, 1, context_.threads, [&](Index i, Index) {
      scale(scans[i], 1);
      work(begin + i, scans[i].products);
    });
  }
}

}  // namespace carl
