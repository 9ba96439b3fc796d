// Makes the feature extractors for many queries at a time.
#pragma once

#include <functional>

#include <set>
#include "core/new_nodes/model_index.h"
#include "core/ranking/feature_extractor.h"
#include "core/run/context.h"

namespace carl {

class Ranker {
 public:
  /// The back end must be the CPU's. The index must outlive this.
  Ranker(const RunContext& context, const ModelIndex& index);

  /// Makes now what the first queries would wait for.
  void prepare() const;

  /// Threads may ask for the same schema once one call has made it.
  const FeatureSchema& schema(ListKind kind);
  /// The arc counts only where it leaves the seed's type.
  const FeatureSchema& schema(const Seed& seed, TypeId to, std::optional<ArcId> arc = {});

  /// Calls work(i, the extractor for each seed of query i), from several threads. They can propose
  /// candidates of the types in `results`.
  void examine(std::span<const Query> queries, const std::set<TypeId>& results,
               const std::function<void(Index, std::span<FeatureExtractor>)>& work) const;
  /// Calls work(i, the cosines of query i's vector with the nodes of the type) likewise.
  void scan(std::span<const Query> queries, TypeId type,
            const std::function<void(Index, const ScannedCosines&)>& work) const;

 private:
  [[nodiscard]] Sources sources(TypeId documents) const;
  [[nodiscard]] VectorTable vectors_of(TypeId type) const;
  /// Empty for a type that has none.
  [[nodiscard]] VectorTable sentences_of(TypeId type) const;

  RunContext context_;
  const ModelIndex* index_;
  std::map<ListKind, FeatureSchema> schemas_;
};

}  // namespace carl
