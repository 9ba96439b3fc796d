#pragma once

#include <map>
#include <set>

#include "core/read/formats/layout.h"
#include "sampler/hash_map.h"

namespace carl {

/// What a parser has learned of a file's keys, and of its entries that are no papers. Each thread that parses
/// needs its own.
class KeysMet {
 public:
  static constexpr std::size_t kMostUnused = 60;

  /// `wanted` must outlive this.
  explicit KeysMet(const Wanted& wanted) : wanted_(&wanted) {}

  [[nodiscard]] const Wanted& wanted() const { return *wanted_; }

  /// It lasts until the next call. The dialects must be the same in every call.
  const Layout& layout_of(std::span<const Dialect> dialects, std::span<const std::string_view> keys);
  void note_unused(std::string_view key);
  /// Counts an entry that is no paper, such as "the entries @set".
  void pass_over(const std::string& what) { ++passed_over_[what]; }
  /// Takes in the unused keys and the counts of another part of the file.
  void add(const KeysMet& other);

  [[nodiscard]] const std::set<std::string>& unused() const { return unused_; }
  [[nodiscard]] const std::map<std::string, Index>& passed_over() const { return passed_over_; }

 private:
  const Wanted* wanted_;
  TextMap<Layout> layouts_;  ///< by their keys
  std::set<std::string> unused_;
  std::map<std::string, Index> passed_over_;
};

}  // namespace carl
