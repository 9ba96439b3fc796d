#pragma once

#include "core/model/model.h"
#include "eval/test_set.h"

namespace carl::eval {

/// Throws InputError if the model holds a node or an edge of the test. A test of new authors alone allows
/// their first year's papers, so that a retraining can be scored. `name` is for the message.
void refuse_if_it_saw_the_test(const Model& model, const std::string& name, const TestSet& test);

}  // namespace carl::eval
