// Trains and scores models, each in a folder of its own, and never does finished work twice.
#pragma once

#include "core/resume/run_key.h"
#include "eval/results.h"
#include "eval/vectors.h"

namespace carl::eval {

class Runner {
 public:
  /// The test must outlive this.
  Runner(const Machine& machine, std::filesystem::path folder, const TestSet& test, Placement placement);

  /// Takes an earlier result of the same settings, data, test, code and device. Failing that it scores
  /// FOLDER/NAME/model, which it first trains unless that is the model that this run would give, or one that
  /// carl_train made with the run's settings and data. Another model there is moved aside.
  Run run(const std::string& name, TrainingData data);

 private:
  [[nodiscard]] std::optional<Model> reusable_model(const std::string& name, const RunKey& key) const;

  Machine machine_;
  std::filesystem::path folder_;
  const TestSet* test_;
  Placement placement_;
  RunKey test_key_;
  std::string code_;  ///< checksums of the program and its back end, taken once, as a build may replace them
  std::map<RunKey, Run> finished_;
};

}  // namespace carl::eval
