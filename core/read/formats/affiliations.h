#pragma once

#include "core/read/formats/cells.h"

namespace carl {

/// The record's affiliations, each with the one of `authors` whose it is, where the record says so.
std::vector<Paper::Affiliation> affiliations_of(const Cells& cells, std::span<const Mention> authors);

/// Without e-mail addresses, and the labels and brackets that go with them.
std::string without_addresses(std::string text);

}  // namespace carl
