// How well vectors tell the classes of nodes apart: classification and clustering.
#pragma once

#include "eval/labels.h"
#include "eval/results.h"

namespace carl::eval {

struct ClassTest {
  LabelFile labels;
  Index train_percent = 10;  ///< of each class, where the labels have no parts
  Index seed = 0;
};

/// Each folder is a model, or holds TYPE.npy and TYPE.ids. Throws InputError for a node with no vector.
Results score_classes(const std::vector<std::string>& folders, const ClassTest& test, int threads,
                      Reporter& reporter);

}  // namespace carl::eval
