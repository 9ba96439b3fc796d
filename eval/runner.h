// Trains and scores models, each in a folder of its own, and never does finished work twice.
#pragma once

#include "core/train/training_data.h"
#include "eval/results.h"
#include "eval/vectors.h"

namespace carl::eval {

class Runner {
 public:
  /// The test must outlive this.
  Runner(const Machine& machine, std::filesystem::path folder, const TestSet& test, Placement placement);

  /// Takes an earlier result of the same settings, data and test. Failing that it scores FOLDER/NAME/model,
  /// which it first trains unless that is the model that the training data would give. Another model there is
  /// moved aside.
  Run run(const std::string& name, TrainingData data);

 private:
  [[nodiscard]] std::optional<Model> reusable_model(const std::string& name, const TrainingData& data) const;

  Machine machine_;
  std::filesystem::path folder_;
  const TestSet* test_;
  Placement placement_;
  std::string test_fingerprint_;
  std::map<std::string, Run> finished_;  ///< by fingerprint
};

/// A file that appears whole or not at all.
void write_whole(const std::filesystem::path& path, std::string_view text);

}  // namespace carl::eval
