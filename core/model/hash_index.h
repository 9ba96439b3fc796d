#pragma once

#include <string_view>
#include <vector>

#include "core/io/stored_indexes.h"

namespace carl {

/// From texts to numbers, in a form that a file can hold. It keeps only a hash of each text, so a text may
/// also lead to the numbers of another.
class HashIndex {
 public:
  struct Entry {
    Entry() = default;
    Entry(std::string_view text, std::int32_t its_number);
    std::uint32_t hash = 0;
    std::int32_t number = 0;
  };

  explicit HashIndex(const std::vector<Entry>& entries = {});

  /// In the order of the entries.
  [[nodiscard]] std::vector<std::int32_t> candidates(std::string_view text) const;

  /// The first number whose text, by text_of(number), is this one; or else -1.
  template <class TextOf>
  [[nodiscard]] std::int32_t find(std::string_view text, const TextOf& text_of) const {
    const std::uint32_t hash = Entry(text, 0).hash;
    for (const Entry& entry : bucket(hash)) {
      if (entry.hash == hash && text_of(entry.number) == text) return entry.number;
    }
    return -1;
  }

  void archive(ArrayArchive& archive) { archive.add(buckets_); }

 private:
  [[nodiscard]] std::span<const Entry> bucket(std::uint32_t hash) const;

  CheckedLists<Entry> buckets_;
};

}  // namespace carl
