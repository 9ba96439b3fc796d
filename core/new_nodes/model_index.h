// Indexes over a model, for new nodes and searches. Each is made when it is first asked for, so that one
// query pays only for what it uses. One thread may ask at a time.
#pragma once

#include <optional>
#include <string_view>

#include "core/model/ages.h"
#include "core/model/description.h"
#include "core/model/keywords.h"
#include "core/model/node_facts.h"
#include "core/network/citations/works.h"
#include "core/network/known.h"

namespace carl {

class ModelIndex {
 public:
  /// The model must outlive this.
  explicit ModelIndex(const Model& model);

  [[nodiscard]] const Model& model() const { return *model_; }
  KnownNodes& known() { return known_; }
  std::optional<NodeId> find(TypeId type, std::string_view id);
  const std::vector<NodeHistory>& histories();
  const Arcs& arcs();
  /// The type must have text.
  const Keywords& keywords(TypeId type);
  Description describe(NodeId node);
  /// Finds the model's outside works, which it must have.
  const Works& outside_works();
  /// By the model's word or by the degrees, as a preset that trains hubs like other nodes names none.
  bool is_hub(TypeId type);
  const Ages& ages();
  /// The activities of a type's nodes (see finish.h), rising.
  std::span<const float> activities(TypeId type);
  /// The rank by activity that a new node of this type and time gets: that of the old nodes nearest in time,
  /// or 1 for one of the present or later, or with no time. Under a popularity prior it is 0.
  float rank_at(TypeId type, float time);

 private:
  const Model* model_;
  KnownNodes known_;
  std::vector<NodeHistory> histories_;
  std::optional<Arcs> arcs_;
  std::map<TypeId, Keywords> keywords_;
  std::optional<Describer> describer_;
  std::optional<Works> outside_works_;
  std::optional<std::vector<TypeId>> hubs_;
  std::optional<Ages> ages_;
  std::vector<float> activities_;
  std::map<TypeId, std::map<float, float>> ranks_by_year_;
};

}  // namespace carl
