#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "sampler/hash_map.h"
#include "sampler/ragged.h"

namespace carl {

/// The mentions that share each key.
class Buckets {
 public:
  Buckets() = default;
  /// `key_of` gives an empty key to leave a mention out. A reference or a view must outlive this.
  template <class Key>
  Buckets(Index count, const Key& key_of) : bucket_of_(count, -1) {
    std::vector<int> keyed;
    for (int mention = 0; mention < count; ++mention) {
      decltype(auto) key = key_of(mention);
      if (key.empty()) continue;
      if (keyed.empty()) {
        numbers_.max_load_factor(0.8F);
        numbers_.reserve(count - mention);
      }
      std::string_view lasting = key;
      if constexpr (std::is_same_v<decltype(key), std::string>)
        lasting = made_keys_.emplace_back(std::move(key));
      bucket_of_[mention] = numbers_.try_emplace(lasting, numbers_.size()).first->second;
      keyed.push_back(mention);
    }
    members_ = grouped(
        std::ssize(numbers_), keyed, [&](int mention) { return bucket_of_[mention]; }, std::identity());
  }

  [[nodiscard]] int number_of(int mention) const { return bucket_of_[mention]; }
  [[nodiscard]] std::span<const int> beside(int mention) const { return members_[bucket_of_[mention]]; }
  [[nodiscard]] std::span<const int> with_key(std::string_view key) const {
    const int number = value_or(numbers_, key, -1);
    return number < 0 ? std::span<const int>() : members_[number];
  }
  /// The buckets that have more than one.
  [[nodiscard]] std::vector<std::span<const int>> shared() const {
    std::vector<std::span<const int>> buckets;
    for (Index number = 0; number < members_.size(); ++number) {
      if (members_[number].size() > 1) buckets.push_back(members_[number]);
    }
    return buckets;
  }

 private:
  std::deque<std::string> made_keys_;
  TextMap<int, std::string_view> numbers_;
  std::vector<int> bucket_of_;
  Ragged<int> members_;
};

}  // namespace carl
