#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "encoder/word_table.h"
#include "sampler/schema.h"

namespace carl {

inline constexpr Row kNoRow = WordTable::kAbsent;

/// Numbers distinct strings 0, 1, 2... They must hold no NUL, as their bytes are stored in pairs, padded with
/// it.
class IdTable {
 public:
  /// kNoRow for one that is absent.
  [[nodiscard]] Row find(std::string_view id) const { return table_.find(packed(id)); }

  /// Adds one that is absent. Throws InputError past the limit on nodes.
  Row number(std::string_view id) {
    if (const Row found = find(id); found != kNoRow) return found;
    check_node_count(++size_);
    return table_.add(pairs_);
  }

  [[nodiscard]] Index size() const { return size_; }

 private:
  std::u16string_view packed(std::string_view id) const {
    pairs_.assign((id.size() + 1) / 2, 0);
    if (!id.empty()) std::memcpy(pairs_.data(), id.data(), id.size());
    return pairs_;
  }

  WordTable table_;
  Index size_ = 0;
  mutable std::u16string pairs_;
};

/// Leads from strings to rows.
class RowTable {
 public:
  [[nodiscard]] Row find(std::string_view key) const {
    const Row number = keys_.find(key);
    return number == kNoRow ? kNoRow : rows[number];
  }

  /// The key's place in `rows`, where a new key has kNoRow.
  Row number(std::string_view key) {
    const Row number = keys_.number(key);
    rows.resize(keys_.size(), kNoRow);
    return number;
  }

  Row& operator[](std::string_view key) {
    const Row place = number(key);
    return rows[place];
  }

  std::vector<Row> rows;

 private:
  IdTable keys_;
};

}  // namespace carl
