// From the config's `walks` to the sampler's.
#pragma once

#include "core/model/model.h"
#include "core/run/context.h"
#include "kernels/error.h"
#include "sampler/walks.h"

namespace carl {

/// The network cannot be walked as the settings ask.
class NoWalks : public InputError {
 public:
  using InputError::InputError;
};

/// Resolves walks.hubs, walks.metapaths and walks.half_life, sets model.hubs, and returns the number of nodes
/// that start walks. A meta-path of the user's that the network cannot follow throws NoWalks; a default one
/// is dropped with a warning. With no `defaults`, they are derived from the network.
Index choose_walks(const std::vector<MetaPath>& defaults, Model& model, int threads, Reporter& reporter);

/// The network, with each edge's weight halved for every `half_life` years of age.
Graph aged_graph(const Model& model, double half_life, int threads);

/// A graph weighted by age, and the walks over it, for a model that has been through choose_walks.
struct WalkPlan {
  explicit WalkPlan(const Model& model, int threads = 1, std::span<const float> emphasis = {});
  WalkPlan(const WalkPlan&) = delete;
  WalkPlan& operator=(const WalkPlan&) = delete;

  const Graph graph;
  const Walks walks;
  Visits visits;
};

/// For a model that may have lost all the edges of a relation, so that it can still be trained further.
void drop_unfit_metapaths(Model& model);

}  // namespace carl
