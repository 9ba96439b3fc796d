#include "core/network/identity/shared_coauthors.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/model/distinct.h"

namespace carl {
namespace {

/// To be on a paper with more authors than this shows no acquaintance.
constexpr std::size_t kLargestTeam = 100;

/// Each co-author's block and mention, in that order.
Pairs coauthors_of(MentionGroups& groups, int mention) {
  Pairs coauthors;
  for (const int paper : groups.group(mention).papers) {
    if (groups.evidence().papers[paper].size() > kLargestTeam) continue;
    for (const int other : groups.evidence().papers[paper]) {
      const int block = groups.by().blocks.number_of(other);
      if (block >= 0 && block != groups.by().blocks.number_of(mention)) coauthors.emplace_back(block, other);
    }
  }
  sort_distinct(coauthors);
  return coauthors;
}

/// How surely two co-authors are one person, in halves: a name that many have counts for one half only.
int sameness(MentionGroups& groups, int a, int b) {
  if (groups.root(a) == groups.root(b) && groups.has_id(a)) return 2;
  if (!groups.agree(a, b)) return 0;
  constexpr int kFewHomonyms = 4;
  const bool whole = !groups.spelling(a).is_abbreviated() && !groups.spelling(b).is_abbreviated();
  const bool is_rare = groups.homonyms(a) <= kFewHomonyms;
  return whole || is_rare || (!groups.has_rival(a, b) && !groups.has_rival(b, a)) ? 2 : 1;
}

/// How many of its papers have so many people from among `coauthors`.
Index papers_with(MentionGroups& groups, int mention, const Pairs& coauthors, int people = 1) {
  std::map<int, int> halves_of;
  const auto halves_for = [&](int other) {
    const auto [entry, added] = halves_of.try_emplace(other, 0);
    int& best = entry->second;
    if (!added) return best;
    const auto alike = std::ranges::equal_range(coauthors, groups.by().blocks.number_of(other), {},
                                                &Pairs::value_type::first);
    for (const auto& [block, theirs] : alike | std::views::take(kCrowd))
      best = best == 2 ? 2 : std::max(best, sameness(groups, other, theirs));
    return best;
  };
  return std::ranges::count_if(groups.group(mention).papers, [&](int paper) {
    const auto team = groups.evidence().papers[paper];
    if (team.size() > kLargestTeam) return false;
    int halves = 0;
    for (const int other : team) {
      halves += halves_for(other);
      if (halves >= 2 * people) return true;
    }
    return false;
  });
}

/// The pairs of a block's groups whose names fit, and that share enough co-authors.
void pair_by_coauthors(MentionGroups& groups, std::span<const int> block, Pairs& pairs) {
  const Numbers mentions = groups.distinct(block, [&](int mention) { return groups.is_spelt(mention); });
  if (mentions.size() < 2) return;
  std::vector<Pairs> coauthors;
  Pairs writes_with;  // a block of co-authors, and a place in `mentions`
  for (int i = 0; i < std::ssize(mentions); ++i) {
    for (const auto& [theirs, mention] : coauthors.emplace_back(coauthors_of(groups, mentions[i])))
      writes_with.emplace_back(theirs, i);
  }
  sort_distinct(writes_with);
  Pairs candidates;
  for (auto begin = writes_with.begin(), end = begin; begin != writes_with.end(); begin = end) {
    end = std::find_if(begin, writes_with.end(),
                       [&](const auto& entry) { return entry.first != begin->first; });
    for (auto a = begin; a != end && end - begin <= static_cast<Index>(kCrowd); ++a) {
      for (auto b = begin; b != a; ++b) candidates.emplace_back(a->second, b->second);
    }
  }
  sort_distinct(candidates);
  for (const auto& [i, j] : candidates) {
    const int a = mentions[i];
    const int b = mentions[j];
    if (!groups.agree(a, b)) continue;
    if (papers_with(groups, a, coauthors[j]) + papers_with(groups, b, coauthors[i]) == 0) continue;
    // A spelling goes to one node with all of its papers, so each of a doubtful one's needs evidence.
    const auto holds = [&](int mention, int other, const Pairs& theirs) {
      constexpr int kForCommonName = 3;
      return !groups.is_doubtful(mention, other) ||
             papers_with(groups, mention, theirs, groups.is_common(mention) ? kForCommonName : 1) ==
                 std::ssize(groups.group(mention).papers);
    };
    if (holds(a, b, coauthors[j]) && holds(b, a, coauthors[i])) pairs.emplace_back(a, b);
  }
}

}  // namespace

bool shares_a_coauthor(MentionGroups& groups, int a, int b) {
  return papers_with(groups, a, coauthors_of(groups, b)) > 0;
}

void join_by_coauthors(MentionGroups& groups) {
  const std::vector<std::span<const int>> blocks = groups.by().blocks.shared();
  const Pairs pairs = groups.pairs_from(std::ssize(blocks), [&](Index block, Pairs& found) {
    pair_by_coauthors(groups, blocks[block], found);
  });
  groups.join_unrivalled(pairs, [&](int a, int b, int) { return groups.agree(a, b); });
}

}  // namespace carl
