// How well vectors tell the classes of nodes apart: classification and clustering.
#pragma once

#include "core/model/model.h"
#include "eval/labels.h"
#include "eval/results.h"

namespace carl::eval {

struct ClassTest {
  LabelFile labels;
  Index train_percent = 10;  ///< of each class, where the labels have no parts
  Index seed = 0;
};

/// A model in memory and its name, or else a folder: a model, or TYPE.npy and TYPE.ids.
struct ClassedVectors {
  std::string path;
  const Model* model = nullptr;
};

/// Throws InputError for a node with no vector.
Results score_classes(std::span<const ClassedVectors> sources, const ClassTest& test, int threads,
                      Reporter& reporter);

}  // namespace carl::eval
