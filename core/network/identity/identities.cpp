// The passes that join mentions, from the surest evidence to the weakest.
#include "core/network/identity/identities.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/model/distinct.h"
#include "core/network/identity/mention_groups.h"
#include "core/network/identity/shared_coauthors.h"

namespace carl {
namespace {

/// Whether other sources give its id too, and only ever to someone of another name.
bool shares_id_by_chance(const MentionGroups& groups, int mention, std::span<const int> with_that_id) {
  const std::string& source = groups.at(mention).source;
  bool has_met_other_source = false;
  for (const int other : with_that_id | std::views::take(kCrowd)) {
    if (source.empty() || groups.at(other).source.empty() || groups.at(other).source == source) continue;
    const bool is_someone_else = groups.is_spelt(mention) && groups.is_spelt(other) &&
                                 groups.spelling(mention).surname() != groups.spelling(other).surname() &&
                                 groups.likeness(mention, other) == Likeness::differs;
    if (!is_someone_else) return false;
    has_met_other_source = true;
  }
  return has_met_other_source && !groups.evidence().exact;
}

/// Usually they are one. But a name alone is no id where ORCIDs tell its bearers apart, and two sources may
/// give one number to two people.
std::map<std::string_view, Numbers> people_with_one_id(const MentionGroups& groups,
                                                       std::span<const int> mentions) {
  const bool is_by_chance =
      std::ranges::all_of(mentions, [&](int one) { return shares_id_by_chance(groups, one, mentions); });
  const bool is_a_name =
      std::ranges::all_of(mentions, [&](int one) { return groups.at(one).source.empty(); });
  std::map<std::string_view, Numbers> people;
  for (const int mention : mentions) {
    std::string_view mark;
    if (is_a_name) mark = groups.at(mention).orcid;
    if (is_by_chance) mark = groups.at(mention).source;
    people[mark].push_back(mention);
  }
  return people;
}

void join_by_ids(MentionGroups& groups) {
  const Buckets settled(groups.mentions(), [&](int mention) {
    return groups.evidence().settled[mention] < 0 ? "" : std::to_string(groups.evidence().settled[mention]);
  });
  for (const std::span<const int> node : settled.shared()) {
    for (const int mention : node) groups.join(node.front(), mention);
  }
  const auto join_all = [&](std::span<const int> mentions) {
    for (const int mention : mentions) {
      if (!groups.group(mentions.front()).settled || !groups.group(mention).settled)
        groups.join(mentions.front(), mention);
    }
  };
  for (const std::span<const int> mentions : groups.by().ids.shared()) {
    for (const auto& [mark, same] : people_with_one_id(groups, mentions)) join_all(same);
  }
}

Pairs spelt_alike(MentionGroups& groups, const MentionTest& wanted) {
  std::vector<std::span<const int>> buckets = groups.by().letters.shared();
  std::ranges::copy(groups.by().written.shared(), std::back_inserter(buckets));
  return groups.pairs_from(std::ssize(buckets), [&](Index bucket, Pairs& pairs) {
    const Numbers mentions = groups.distinct(
        buckets[bucket], [&](int mention) { return groups.is_spelt(mention) && wanted(mention); });
    for (std::size_t i = 0; i < mentions.size() && mentions.size() <= kCrowd; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (groups.likeness(mentions[i], mentions[j]) == Likeness::same)
          pairs.emplace_back(mentions[i], mentions[j]);
      }
    }
  });
}

/// Names with no id that are spelt alike.
void join_by_spelling(MentionGroups& groups, const MentionTest& wanted) {
  const Pairs pairs =
      spelt_alike(groups, [&](int mention) { return groups.is_bare(mention) && wanted(mention); });
  groups.join_unrivalled(pairs, [&](int a, int b, int) {
    return !groups.conflict(a, b) && (groups.likeness(a, b) == Likeness::same || !groups.is_bare(a) ||
                                      !groups.is_bare(b) || groups.root(a) == groups.root(b));
  });
}

void join_by_orcids(MentionGroups& groups) {
  const Buckets orcids(groups.mentions(), [&](int mention) -> auto& { return groups.at(mention).orcid; });
  for (const std::span<const int> bucket : orcids.shared()) {
    Numbers mentions(bucket.begin(), bucket.end());
    std::ranges::sort(mentions, {}, [&](int mention) -> auto& { return groups.at(mention); });
    for (const int mention : mentions) {
      if (!groups.conflict(mentions.front(), mention, true)) groups.join(mentions.front(), mention);
    }
  }
}

/// Twins are the mentions at one place in two records of a paper. `wanted` must accept one of them.
void join_twins(MentionGroups& groups, const MentionTest& wanted) {
  std::map<std::pair<int, int>, Index> papers;
  for (const auto& [a, b] : groups.evidence().twins) {
    if (groups.is_spelt(a) && groups.is_spelt(b) && groups.root(a) != groups.root(b) &&
        (wanted(a) || wanted(b)))
      ++papers[std::minmax({groups.root(a), groups.root(b)})];
  }
  Pairs pairs;
  for (const auto& [a, b] : groups.evidence().twins) {
    const Index shared = value_or(papers, std::minmax({groups.root(a), groups.root(b)}), 0);
    const auto holds = [&](int mention, int other) {
      return !groups.spelling(mention).is_abbreviated() ||
             shared > std::ssize(groups.group(mention).papers) || !groups.is_doubtful(mention, other);
    };
    if (shared > 0 && groups.is_spelt(a) && groups.is_spelt(b) && holds(a, b) && holds(b, a))
      pairs.emplace_back(a, b);
  }
  groups.join_unrivalled(pairs, [&](int a, int b, int both) {
    return !groups.conflict(a, b, true) && (b == both || groups.has_id(both) || groups.names_fit(a, b));
  });
}

/// "Roe Jane" is "Jane Roe". But Li and Yang are both surnames, so "Li Yang" needs more to be "Yang Li".
void join_swapped(MentionGroups& groups) {
  const Pairs pairs = groups.pairs_from(groups.mentions(), [&](int a, Pairs& found) {
    const std::optional<Spelling> swapped = groups.is_spelt(a) ? groups.spelling(a).swapped() : std::nullopt;
    if (!swapped || groups.by().letters.with_key(swapped->letters()).size() > kCrowd) return;
    for (const int b : groups.by().letters.with_key(swapped->letters())) {
      if (!groups.is_spelt(b) || swapped->compare(groups.spelling(b)) != Likeness::same ||
          groups.conflict(a, b))
        continue;

      const auto is_shared = [&](int mention) {
        return std::ranges::any_of(groups.by().surnames.beside(mention), [&](int other) {
          return groups.likeness(mention, other) == Likeness::differs;
        });
      };
      if (!is_shared(a) || !is_shared(b) || shares_a_coauthor(groups, a, b)) found.emplace_back(a, b);
    }
  });
  groups.join_unrivalled(pairs, [&](int a, int b, int) { return !groups.conflict(a, b); });
}

/// An id and a name, or two ids, that are spelt alike and have no other candidate.
void join_homonyms(MentionGroups& groups) {
  Pairs pairs = spelt_alike(groups, [](int) { return true; });
  std::erase_if(pairs, [&](const auto& pair) {
    const auto [a, b] = pair;
    if (!groups.has_id(a) && !groups.has_id(b)) return true;
    if (groups.conflict(a, b)) return true;
    const bool is_short = groups.spelling(a).is_abbreviated() || groups.spelling(b).is_abbreviated();
    return is_short &&
           ((groups.has_id(a) && groups.has_id(b)) || groups.has_rival(a, b) || groups.has_rival(b, a));
  });
  groups.join_unrivalled(pairs, [&](int a, int b, int) { return groups.agree(a, b); });
}

/// An echo is a bare name with initials that stands only in further records of papers.
std::vector<bool> find_echoes(MentionGroups& groups) {
  std::vector<bool> is_echo(groups.mentions());
  for (int mention = 0; mention < groups.mentions(); ++mention)
    is_echo[mention] =
        !groups.is_listed(mention) && groups.is_bare(mention) && groups.spelling(mention).is_abbreviated();
  return is_echo;
}

/// An echo may tell who a name is that has found no fuller one.
void join_echoes(MentionGroups& groups, const std::vector<bool>& is_echo) {
  if (std::ranges::count(is_echo, true) == 0) return;
  const auto is_short = [&](int name) { return groups.spelling(name).is_abbreviated(); };
  join_by_spelling(groups, [&](int mention) {
    return !groups.has_id(mention) && std::ranges::all_of(groups.group(mention).names, is_short);
  });
  join_twins(groups, [&](int mention) { return is_echo[mention]; });
}

void join_by_names(MentionGroups& groups) {
  // Echoes wait until the others are merged, so that to give a paper again with initials parts no one.
  const std::vector<bool> is_echo = find_echoes(groups);
  groups.set_aside(is_echo);
  const auto any = [](int) { return true; };
  join_by_spelling(groups, any);
  join_by_orcids(groups);
  join_twins(groups, any);
  join_swapped(groups);
  join_by_coauthors(groups);
  join_homonyms(groups);
  groups.set_aside(std::vector<bool>(is_echo.size()));
  join_echoes(groups, is_echo);
}

}  // namespace

std::vector<int> find_identities(const IdentityEvidence& evidence, int threads) {
  MentionGroups groups(evidence, threads);
  join_by_ids(groups);
  if (!evidence.exact) join_by_names(groups);
  std::vector<int> roots(groups.mentions());
  for (int mention = 0; mention < groups.mentions(); ++mention) roots[mention] = groups.root(mention);
  return roots;
}

}  // namespace carl
