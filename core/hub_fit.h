#pragma once

#include "core/ages.h"
#include "core/model.h"

namespace carl {

/// Fits the final vectors of a hub type with all else frozen: a softmax over the hubs, on cosines, predicts
/// which ones each visitor goes to. The visitors are the nodes without content at most two steps from a hub
/// (authors, through their papers), and any neighbour of a hub that leads to no such node.
void fit_hub_type(const Workplace& place, const Ages& ages, TypeId hub, Model& model);

}  // namespace carl
