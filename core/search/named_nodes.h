#pragma once

#include "core/search/finder.h"

namespace carl {

/// Where a text is a DOI or a person's name, and not a subject, the nodes that it means, with the best-linked
/// first. Throws InputError for a DOI that the model lacks.
std::vector<NodeId> nodes_named_by(const ModelIndex& index, Finder& finder, const std::string& text);

}  // namespace carl
