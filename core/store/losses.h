// Guards what a new model would take from the one that it replaces.
#pragma once

#include <filesystem>
#include <map>

#include "core/model/network.h"

namespace carl {

/// The folders that a model, or one that it was made from, has been loaded from or saved to.
class Provenance {
 public:
  /// Notes what the folder holds now.
  void remember(const std::filesystem::path& folder);

  /// Whether the folder holds one of those models.
  [[nodiscard]] bool has_model_of(const std::filesystem::path& folder) const;

  /// Throws InputError unless `successor` may replace what the folder holds. It may not if another run has
  /// written there since. Nor may it lose over a tenth of another model's records, or any node or edge that
  /// was added to that after its first training. Outside works do not count, as they follow from the papers.
  void refuse_losses(const std::filesystem::path& folder, const Topology& successor) const;

 private:
  std::map<std::filesystem::path, std::string> stamps_;
};

}  // namespace carl
