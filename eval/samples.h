#pragma once

#include "eval/results.h"
#include "eval/vectors.h"

namespace carl::eval {

/// A few searches between the types that the test's old nodes ask for, with the same queries for every
/// method: the node with the most edges, and one that a twentieth of its type surpass.
std::vector<Sample> sample_searches(const Vectors& vectors, const TestSet& test);

}  // namespace carl::eval
