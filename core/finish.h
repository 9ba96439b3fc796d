// From trained vectors to final ones: propagation over the edges, then centring and a lean toward a common
// direction for active nodes. docs/method.md gives the formulas and what each part earns.
#pragma once

#include "core/model.h"

namespace carl {

/// One row a node each.
struct TrainedVectors {
  HostMatrix encoded;  ///< zero for a node with no content
  HostMatrix free;
};

/// Sets the model's `trained`, `type_means` and `vectors`, hubs included.
void finish(const Workplace& place, TrainedVectors parts, Model& model);

/// The factor on an edge between these types when nodes with content take on their neighbours' direction.
float neighbour_weight(const Model& model, TypeId a, TypeId b);

/// Finishes a new node as the old ones were. `vector` comes as the encoder's, or zero. `neighbours` is the
/// weighted sum of the unit trained vectors of the old nodes that it is linked to, or zero.
void finish_new_node(const Model& model, TypeId type, std::span<const float> neighbours,
                     std::span<float> vector);

}  // namespace carl
