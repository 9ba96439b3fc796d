// All indexes over a model, for new nodes and searches.
#pragma once

#include <map>

#include "core/model/ages.h"
#include "core/model/description.h"
#include "core/network/addresses.h"
#include "core/network/citations/works.h"
#include "core/store/search_index.h"

namespace carl {

/// Adds those that no folder holds. Each is made when it is first asked for, so that one query pays only for
/// what it uses. Threads may share this.
class ModelIndex : public SearchIndex {
 public:
  explicit ModelIndex(const Model& model, int threads = 1, MappedFiles files = {});

  [[nodiscard]] Description describe(NodeId node) const { return (*describer_)(node); }
  /// Finds the model's outside works, which it must have.
  [[nodiscard]] const Works& outside_works() const { return *outside_works_; }

  /// The model's own or, where it has none, those that its first change will give it.
  [[nodiscard]] const Topics& topics() const;
  /// kNoTopic for a node that is not of the topics' type.
  [[nodiscard]] TopicId subtopic_of(NodeId node) const;
  [[nodiscard]] const Addresses& addresses() const { return *addresses_; }

  [[nodiscard]] const Ages& ages() const { return *ages_; }
  /// The activities of a type's nodes (see finish.h), rising.
  [[nodiscard]] std::span<const float> activities(TypeId type) const;
  /// The rank by activity that a new node of this type and time gets: that of the old nodes nearest in time,
  /// or 1 for one of the present or later, or with no time. Under a popularity prior it is 0.
  [[nodiscard]] float rank_at(TypeId type, float time) const;

 private:
  /// By type and year, the mean rank by activity.
  using RanksByYear = std::vector<std::map<float, float>>;

  Lazy<Describer> describer_;
  Lazy<Works> outside_works_;
  Lazy<Topics> found_topics_;
  Lazy<Addresses> addresses_;
  Lazy<Ages> ages_;
  Lazy<std::vector<float>> activities_;
  Lazy<RanksByYear> ranks_by_year_;
};

}  // namespace carl
