// Guards the nodes that a new model would take from the one that it replaces.
#pragma once

#include <filesystem>

#include "core/model/network.h"

namespace carl {

enum class Guarded { added_nodes, all_nodes };

/// Throws InputError if the folder holds a model with such nodes that `successor` lacks. Outside works do not
/// count, as they follow from the papers.
void refuse_to_lose(Guarded guarded, const std::filesystem::path& folder, const Topology& successor);

}  // namespace carl
