#pragma once

#include "eval/test_set.h"

namespace carl::eval {

/// Writes the training data, the new nodes' records and the questions, as docs/reference/evaluation.md
/// describes them. Throws InputError if the folder holds anything.
void write_test_set(const TestSet& test, const std::filesystem::path& folder, Reporter& reporter);

}  // namespace carl::eval
