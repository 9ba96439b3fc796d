// Makes the feature extractors for many queries at a time.
#pragma once

#include <functional>

#include "core/new_nodes/model_index.h"
#include "core/ranking/feature_extractor.h"
#include "core/run/context.h"

namespace carl {

class Ranker {
 public:
  /// The back end must be the CPU's. The index must outlive this.
  Ranker(const RunContext& context, ModelIndex& index);

  /// Makes now what the first queries would wait for.
  void prepare();
  /// Threads may ask for the same schema once one call has made it.
  const FeatureSchema& schema(ListKind kind);
  /// The arc counts only where it leaves the seed's type.
  const FeatureSchema& schema(const Seed& seed, TypeId to, std::optional<ArcId> arc = {});

  /// Calls work(i, the extractor for each seed of query i), from several threads. They can propose
  /// candidates of the type `results`.
  void examine(std::span<const Query> queries, std::optional<TypeId> results,
               const std::function<void(Index, std::span<FeatureExtractor>)>& work);
  /// Calls work(i, the products of query i's vector with each unit vector of the type) likewise.
  void scan(std::span<const Query> queries, TypeId type,
            const std::function<void(Index, std::span<const float>)>& work);

 private:
  struct Scan {
    TypeId type = 0;
    std::vector<float> vector;
    std::span<float> products;
  };

  Sources sources(TypeId documents);
  const std::vector<float>& inverse_lengths(TypeId type);
  /// Sets the products with a table for each type. They lie in `memory`, and are not yet scaled.
  void multiply(std::span<Scan> scans, const std::function<Input(TypeId)>& table_of,
                std::vector<float>& memory);
  /// With the nodes' vectors.
  void multiply(std::span<Scan> scans, std::vector<float>& memory);
  void scale(const Scan& scan, float factor) const;

  RunContext context_;
  ModelIndex* index_;
  std::vector<std::vector<float>> inverse_lengths_;
  std::map<ListKind, FeatureSchema> schemas_;
  std::vector<float> products_, sentence_products_, result_products_;
};

}  // namespace carl
