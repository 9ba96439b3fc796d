// Hubs are fitted with all else frozen: a softmax over the hubs of a type, on cosines, predicts which ones
// each visitor goes to. The visitors are the nodes without content at most two steps from a hub (authors,
// through their papers), and any neighbour of a hub that leads to no such node.
#pragma once

#include "core/model/ages.h"
#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

struct HubVisit {
  NodeId visitor;
  Row hub;
  float weight;
  auto operator<=>(const HubVisit&) const = default;
};
/// For each visitor, its visits by rising hub.
using HubVisits = Ragged<HubVisit>;

/// Whether a node of type `far` visits the hubs of its neighbours of type `near`.
bool visits_through(const Model& model, TypeId near, TypeId far);
HubVisits list_visits(const Model& model, const Ages& ages, TypeId hub, int threads = 1);

/// Sets the trained and the final vectors of a hub type.
void fit_hub_type(const RunContext& context, const Ages& ages, TypeId hub, Model& model);
/// The back end's memory that it would take if every node were a visitor.
Index hub_fit_bytes(const Backend& backend, const Model& model, TypeId hub);

struct NewVisit {
  std::span<const float> visitor;  ///< its final vector
  Row hub;                         ///< among the new ones
  float weight;
};

/// The vectors of `count` new hubs, fitted beside the model's. A sample of the old visits tells them whom
/// they do not attract; without it they would rank first for everyone.
HostMatrix fit_new_hubs(const RunContext& context, const Model& model, TypeId hub,
                        const HubVisits& old_visits, const std::vector<NewVisit>& new_visits, Index count);

}  // namespace carl
