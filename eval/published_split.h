// Scores a model on a file of test edges, by the protocol of published benchmarks.
#pragma once

#include "core/model/model.h"
#include "core/run/reporter.h"
#include "eval/results.h"

namespace carl::eval {

struct TestEdges {
  std::filesystem::path file;  ///< in the form of the table that the relation was read from
  std::string relation;        ///< may be empty in a model that has only one
  Index k = 10;
  MemoryFiles in_memory{};
};

/// Each node at the first end of a test edge ranks all nodes of the other end's type, but for those that it
/// is linked with already. Gives the mean Recall@k and nDCG@k of the model's ranking, of cosine and of
/// counting.
Results score_test_edges(const Model& model, const TestEdges& test, int threads, Reporter& reporter);

}  // namespace carl::eval
