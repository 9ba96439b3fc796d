// From trained vectors to final ones: propagation over the edges, centring, the spectral embedding, the pull
// of hubs, and the priors, which favour active or popular nodes. docs/method/method.md gives the formulas.
#pragma once

#include "core/model/ages.h"
#include "core/model/model.h"
#include "core/run/context.h"

namespace carl {

/// One row a node each.
struct TrainedVectors {
  HostMatrix encoded;  ///< zero for a node with no content
  HostMatrix free;
};

/// Sets the model's `trained`, `type_means` and `vectors`, hubs included.
void finish(const RunContext& context, TrainedVectors parts, Model& model);
/// The same without the last step, which fits the hubs and moves no other node.
void finish_all_but_hubs(const RunContext& context, TrainedVectors parts, Model& model);

/// The factor on an edge between these types when nodes with content take on their neighbours' direction.
float neighbour_weight(const Model& model, TypeId a, TypeId b);

/// A node's activity is the summed weight of its edges, hubs' aside, with old edges counting less.
float edge_activity(const Model& model, const Ages& ages, const Edge& edge);
std::vector<float> node_activities(const Model& model, const Ages& ages);
/// Each node's rank by activity within its type.
std::vector<float> activity_ranks(const Model& model, const Ages& ages, int threads = 1);
/// From 0 to 1; ties share the middle of their range. Under a popularity prior it is instead the logarithm of
/// the value, as a share of that of the largest.
float rank_among(const Model& model, std::span<const float> sorted, float value);

/// Leaves the unit vector that says what a final vector is about.
void remove_activity_prior(const Model& model, std::span<float> vector);
/// Gives a centred vector the priors of a node of this type and rank by activity. Does nothing in a model
/// that has none.
void add_activity_prior(const Model& model, TypeId type, float rank, std::span<float> vector);

/// Finishes a new node as the old ones were. `vector` comes as the encoder's. `neighbours` is the weighted
/// sum of the unit trained vectors of the nodes that it is linked to, or zero.
void finish_new_node(const Model& model, TypeId type, std::span<const float> neighbours, float rank,
                     std::span<float> vector);
/// The same for a vector that was fitted among the trained ones. Its `neighbours` is the direction of their
/// final vectors, without the activity prior.
void finish_fitted_node(const Model& model, TypeId type, std::span<const float> neighbours, float rank,
                        std::span<float> vector);

}  // namespace carl
