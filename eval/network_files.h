// A network, written back as input for carl_train and carl_infer.
#pragma once

#include <filesystem>

#include "core/model/network.h"

namespace carl::eval {

/// Writes FOLDER/NAME.jsonl: the papers that have records.
void write_papers(const Network& network, const std::filesystem::path& folder, const std::string& name);

/// Writes FOLDER/NAME.yaml, and the tables that it names in FOLDER/NAME. A type or relation with no rows has
/// none.
void write_tables(const Network& network, const std::filesystem::path& folder, const std::string& name);

}  // namespace carl::eval
