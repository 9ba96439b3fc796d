#include "core/read/formats/keys_met.h"

#include <fmt/format.h>

namespace carl {

const Layout& KeysMet::layout_of(std::span<const Dialect> dialects, std::span<const std::string_view> keys) {
  constexpr std::size_t kMostLayouts = 4096;
  std::string joined;
  for (const std::string_view key : keys) {
    joined += static_cast<char>(key.size());
    joined += key;
    joined += '\0';
  }
  if (const auto found = layouts_.find(joined); found != layouts_.end()) return found->second;
  if (layouts_.size() == kMostLayouts) layouts_.clear();
  const Layout& layout = layouts_.try_emplace(std::move(joined), dialects, keys, *wanted_).first->second;
  std::vector<bool> used(keys.size());
  for (const Slot& slot : layout.slots) used[slot.key] = true;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (!used[key]) note_unused(keys[key]);
  }
  return layout;
}

void KeysMet::note_unused(std::string_view key) {
  if (!key.empty() && unused_.size() < kMostUnused) unused_.insert(fmt::format("{:.60}", key));
}

void KeysMet::add(const KeysMet& other) {
  for (const std::string& key : other.unused_) note_unused(key);
  for (const auto& [what, count] : other.passed_over_) passed_over_[what] += count;
}

}  // namespace carl
