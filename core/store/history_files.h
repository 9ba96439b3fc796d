// What updates leave in a model's folder: alias rows, revised nodes and the sample of the first vectors.
#pragma once

#include <filesystem>

#include "core/model/model.h"

namespace carl {

inline constexpr const char* kAliasRowsFile = "alias_rows.tsv";

/// Writes only the files that have something to hold.
void write_history(const Model& model, const std::filesystem::path& folder);

/// A type's ids are as in its public file, and this takes its `count` alias rows out of them. They have no
/// vectors yet. It and the next throw InputError for files that do not fit.
void read_alias_rows(const std::filesystem::path& stem, Index count, NodeSet& nodes);
/// The rest, once all of the model's nodes are there.
void read_history(const std::filesystem::path& state, Model& model);

}  // namespace carl
