// Cuts a network into a part to train on and a part that is held out, by time or at random. A run's
// validation and carl_eval both cut it here.
#pragma once

#include "core/model/model.h"

namespace carl {

/// Makes each edge no older than its ends.
void date_edges(Topology& network);

/// Takes a share of the pairs that each of these relations links out of the network, and returns every
/// relation with the edges that it lost. An edge leaves with its reverse and its repeats, in all of these
/// relations, and no node loses its last edge.
std::vector<Relation> hold_out_pairs(Topology& network, std::span<const int> relations, Index percent,
                                     const std::function<Random(const Relation&)>& random_for);

struct ValidationSplit {
  Network train;
  Network validation;          ///< the nodes with their texts, and only the edges that `train` lacks
  std::optional<float> start;  ///< of the validation part, if the network is cut by time
};

/// For a model that has yet to be trained. Of a very large network it takes only one region. The newest
/// edges are held out where edges have times, and otherwise some pairs and some nodes with text. With no
/// edges at all, `train` loses every name, and `validation` has the names of some nodes.
ValidationSplit validation_split(const Model& model, const Corpus& corpus, const OutsideWorks& outside);

}  // namespace carl
