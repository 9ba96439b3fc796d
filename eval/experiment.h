// Whole evaluations, from the data's files to the results.
#pragma once

#include "eval/plans.h"
#include "eval/runner.h"

namespace carl::eval {

/// The data and settings, as carl_train takes them, and the test to make of them.
struct Setup {
  ConfigSources sources;
  std::vector<std::filesystem::path> papers;  ///< replace the config's, if there are any
  TestOptions test;
  Placement placement{};  ///< how our models place new nodes that have no text
};

TestSet read_test_set(const Setup& setup, int threads, Reporter& reporter);

/// Scores vectors, with popularity beside them.
Results score_folders(const Machine& machine, const Setup& setup, const VectorFolders& folders);

/// The same for a model in memory. `name` is for the title and for messages.
Results score_model(const Machine& machine, const Setup& setup, const Model& model, const std::string& name);

/// Trains each trial with `seeds` seeds, from train.seed on, in `folder`/runs, and scores it.
Results run_plan(const Machine& machine, const Setup& setup, const Plan& plan, Index seeds,
                 const std::filesystem::path& folder);

}  // namespace carl::eval
