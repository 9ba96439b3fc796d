#pragma once

#include "core/new_nodes/model_index.h"

namespace carl {

/// The records of documents, as "ris" or "bibtex". Throws InputError for another format, or a node that is no
/// document.
std::string bibliography_of(const ModelIndex& index, std::span<const NodeId> nodes,
                            const std::string& format);

}  // namespace carl
