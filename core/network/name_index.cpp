#include "core/network/name_index.h"

#include <cstring>
#include <utility>

#include "core/io/plain_words.h"
#include "core/model/mention.h"

namespace carl {
namespace {

using PlainWords = std::vector<std::string_view>;

/// Only the longest typed words are searched for; the rest are checked in the lines that those find.
constexpr std::size_t kSearchedWords = 3;
/// A slip of the pen leaves one end of a word whole.
constexpr std::size_t kEndBytes = 4;
constexpr std::size_t kMaxTypedWords = 64;

void split_plain_words(std::string_view plain, PlainWords& words) {
  words.clear();
  for (std::size_t begin = 1; begin < plain.size() && plain[begin] != '\n';) {
    const std::size_t end = std::min(plain.find(' ', begin), plain.size());
    words.push_back(plain.substr(begin, end - begin));
    begin = end + 1;
  }
}

bool is_initial_of(std::string_view initial, std::string_view word) {
  return initial.size() == 1 && initial[0] >= 'a' && initial[0] <= 'z' && word.starts_with(initial);
}

/// Pairs words one to one, equal ones first, and takes them from both lists. Returns the count of pairs that
/// needed an initial.
std::size_t pair_up(PlainWords& a, PlainWords& b) {
  const auto pair_by = [&](const auto& fits) {
    return std::erase_if(a, [&](std::string_view word) {
      const auto partner = std::ranges::find_if(b, [&](std::string_view other) { return fits(word, other); });
      if (partner == b.end()) return false;
      b.erase(partner);
      return true;
    });
  };
  pair_by(std::equal_to{});
  return pair_by([](auto x, auto y) { return is_initial_of(x, y) || is_initial_of(y, x); });
}

/// The longest, and a single letter or digit only if there is nothing longer.
PlainWords searched(PlainWords words) {
  std::ranges::stable_sort(words, std::greater{}, &std::string_view::size);
  words.resize(std::min(words.size(), kSearchedWords));
  while (words.size() > 1 && words.back().size() == 1) words.pop_back();
  return words;
}

/// Dice's coefficient over the runs of three bytes of `typed`.
float likeness(std::string_view typed, std::string_view name) {
  float shared = 0;
  for (std::size_t at = 0; at + 3 <= typed.size(); ++at)
    shared += name.find(typed.substr(at, 3)) != std::string_view::npos ? 1 : 0;
  return 2 * shared / (typed.size() + name.size());
}

void add_once(std::vector<Row>& rows, Row row) {
  if (rows.empty() || rows.back() != row) rows.push_back(row);
}

}  // namespace

NameIndex::NameIndex(const NodeSet& nodes) {
  Ragged<char> lines;
  std::vector<Row> rows;
  const auto add = [&](std::string_view text, Row row) {
    if (text.empty()) return;
    lines.add(plain_words(text) + " \n");
    rows.push_back(row);
  };
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    add(nodes.names[row], row);
    if (nodes.ids[row] != nodes.names[row]) add(nodes.ids[row], row);
    if (!nodes.dois.empty()) add(nodes.dois[row], row);
    if (entry_of(nodes.mentions, row).empty()) continue;
    for (const Mention& named : mentions_of(nodes, row)) {
      if (named.name != nodes.names[row] && named.source != kAliasedIds) add(named.name, row);
    }
  }
  lines_ = std::move(lines);
  rows_ = std::move(rows);
}

std::vector<Index> NameIndex::lines_with(const std::vector<std::string>& fragments) const {
  const std::span<const char> text = lines_.values.all();
  const std::span<const Index> starts = lines_.offsets.all();
  std::vector<Index> lines;
  for (const std::string& fragment : fragments) {
    const auto earlier = std::ssize(lines);
    for (auto next = starts.begin();;) {
      const void* hit = memmem(text.data() + *next, text.size() - *next, fragment.data(), fragment.size());
      if (hit == nullptr) break;
      const Index at = static_cast<const char*>(hit) - text.data();
      next = std::find_if(next, starts.end(), [at](Index start) { return start > at; });
      lines.push_back(next - starts.begin() - 1);
    }
    std::ranges::inplace_merge(lines, lines.begin() + earlier);
  }
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  return lines;
}

NameIndex::Found NameIndex::find(std::string_view typed) const {
  const std::string plain = plain_words(typed);
  PlainWords words;
  split_plain_words(plain, words);
  if (words.empty() || words.size() > kMaxTypedWords) return {};
  const auto scan = [&](const PlainWords& wanted) {
    std::vector<std::string> fragments;
    for (const std::string_view word : wanted) fragments.push_back(' ' + std::string(word) + ' ');
    Found found;
    PlainWords ours;
    PlainWords theirs;
    for (const Index number : lines_with(fragments)) {
      ours = words;
      split_plain_words(text_in(lines_, number), theirs);
      const std::size_t initials = pair_up(ours, theirs);
      if (ours.empty() && theirs.empty() && initials == 0) add_once(found.same, rows_[number]);
      if (ours.empty()) add_once(found.holding, rows_[number]);
    }
    return found;
  };

  // A name with the same words has any one of them, and a number or a long word is likely to be rare.
  const auto rarity = [](std::string_view word) {
    return std::pair(word[0] <= '9' && word.size() > 2, word.size());
  };
  Found found = scan({std::ranges::max(words, {}, rarity)});
  return found.same.empty() ? scan(searched(words)) : found;
}

std::vector<Row> NameIndex::alike(std::string_view typed, Index count) const {
  constexpr float kLeastLikeness = 0.3F;
  const std::string plain = plain_words(typed.substr(0, 200)) + ' ';
  PlainWords words;
  split_plain_words(plain, words);
  std::vector<std::string> fragments;
  for (const std::string_view word : searched(words)) {
    fragments.emplace_back(word.substr(0, kEndBytes));
    fragments.emplace_back(word.substr(word.size() - std::min(word.size(), kEndBytes)));
  }
  std::vector<std::pair<float, Row>> scored;
  for (const Index number : lines_with(fragments)) {
    const float score = likeness(plain, text_in(lines_, number));
    if (score >= kLeastLikeness) scored.emplace_back(-score, rows_[number]);
  }
  std::ranges::sort(scored);
  std::vector<Row> rows;
  for (const auto& [score, row] : scored) {
    if (std::ssize(rows) < count && std::ranges::count(rows, row) == 0) rows.push_back(row);
  }
  return rows;
}

}  // namespace carl
