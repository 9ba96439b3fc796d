#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <vector>

namespace carl {

/// Numbers the distinct ids of a batch 0, 1, 2... as they appear. Its table grows with the batch, so it stays
/// in cache however large the graph is.
template <class Id>
class Renumbering {
 public:
  void clear() {
    ids_.clear();
    numbers_.clear();
  }

  std::int32_t number(Id id) {
    const auto [entry, added] = numbers_.try_emplace(id, static_cast<std::int32_t>(ids_.size()));
    if (added) ids_.push_back(id);
    return entry->second;
  }

  [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }

 private:
  /// Fibonacci hashing. The map takes the low bits, where ids at even steps would otherwise collide.
  struct Hash {
    std::size_t operator()(Id id) const { return static_cast<std::uint32_t>(id) * 0x9E3779B97F4A7C15 >> 32; }
  };

  tsl::robin_map<Id, std::int32_t, Hash> numbers_;
  std::vector<Id> ids_;
};

}  // namespace carl
