// What validation chooses among, for each key that is `auto`. docs/method/validation.md gives the reasons.
#pragma once

#include "core/model/model.h"

namespace carl {

struct OpenChoice {
  enum class Method {
    trial,      ///< short runs; another value must beat the rule's beyond noise
    best,       ///< of the finish: the value whose lists are best
    smoothing,  ///< of the finish: the largest value that the lists can afford
  };

  static constexpr double kAffordableLoss = 0.03;

  std::string key;
  Method method;
  std::string rule;                          ///< the value that serves until another is measured
  std::vector<std::string> others{};         ///< for smoothing, they are larger, and rise
  double affordable_loss = kAffordableLoss;  ///< the share of the best score that smoothing may cost in all

  /// Where too little is held out to measure anything. So small a network gains from some smoothing.
  [[nodiscard]] const std::string& unmeasured() const {
    return method == Method::smoothing && !others.empty() ? others.front() : rule;
  }
};

/// For the model's undecided keys, in the order in which they are made.
std::vector<OpenChoice> open_choices(const Model& model);

}  // namespace carl
