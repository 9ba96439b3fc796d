#include "core/network/identity/mention_groups.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "core/model/distinct.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr std::string_view kOrcids = "orcid";

}  // namespace

MentionGroups::MentionGroups(const IdentityEvidence& evidence, int threads)
    : evidence_(evidence),
      threads_(threads),
      count_(std::ssize(evidence.mentions)),
      initials_(count_),
      listed_(count_),
      is_aside_(count_),
      sets_(count_),
      groups_(count_) {
  spellings_.resize(count_);
  parallel_each<int>(count_, threads,
                     [&](int mention) { spellings_[mention] = evidence.spelling_of(at(mention).name); });
  const auto fill = [&](Buckets& buckets, auto key_of) {
    return [this, &buckets, key_of] { buckets = Buckets(count_, key_of); };
  };
  parallel_jobs(
      threads,
      {[&] { start_groups(); }, fill(keys_.ids, [&](int mention) -> auto& { return at(mention).id; }),
       fill(keys_.blocks, [&](int mention) { return spellings_[mention].block(); }),
       fill(keys_.letters, [&](int mention) -> auto& { return spellings_[mention].letters(); }),
       fill(keys_.written, [&](int mention) -> auto& { return spellings_[mention].as_written(); }),
       fill(keys_.surnames, [&](int mention) { return spellings_[mention].surname(); })});
  for (int mention = 0; mention < count_; ++mention) {
    if (keys_.blocks.number_of(mention) < 0 || !is_listed(mention)) continue;
    const bool opens_block = listed_[keys_.blocks.number_of(mention)]++ == 0;
    if (opens_block && keys_.surnames.number_of(mention) >= 0) ++initials_[keys_.surnames.number_of(mention)];
  }
}

void MentionGroups::start_groups() {
  for (int mention = 0; mention < count_; ++mention) {
    const Mention& named = at(mention);
    Group& group = groups_[mention] = {.first = mention, .settled = evidence_.settled[mention] >= 0};
    if (is_spelt(mention)) group.names = {mention};
    if (!named.source.empty()) group.ids.emplace_back(named.source, named.id);
    if (!named.orcid.empty()) group.ids.emplace_back(kOrcids, named.orcid);
  }
  for (int paper = 0; paper < evidence_.papers.size(); ++paper) {
    for (const int mention : evidence_.papers[paper]) {
      Numbers& papers = groups_[mention].papers;
      if (papers.empty() || papers.back() != paper) papers.push_back(paper);
    }
  }
}

bool MentionGroups::has_id(int mention) {
  return std::ranges::any_of(group(mention).ids, [](const auto& id) { return id.first != kAliasedIds; });
}
bool MentionGroups::conflict(int a, int b, bool sure) {
  const Group* few = &group(a);
  const Group* many = &group(b);
  if (few == many) return false;
  if (few->settled && many->settled) return true;
  const auto is_database = [](std::string_view source) { return source != kOrcids && source != kAliasedIds; };
  for (const auto& [source, id] : few->ids) {
    for (const auto& [their_source, their_id] : many->ids) {
      const bool unknown =
          (source == kOwnIds || their_source == kOwnIds) && is_database(source) && is_database(their_source);
      if (id != their_id && (source == their_source || (unknown && !sure))) return true;
    }
  }
  if (few->papers.size() > many->papers.size()) std::swap(few, many);
  return std::ranges::any_of(few->papers,
                             [&](int paper) { return std::ranges::binary_search(many->papers, paper); });
}

bool MentionGroups::names_fit(int a, int b) {
  return std::ranges::any_of(group(a).names, [&](int ours) {
    return std::ranges::any_of(group(b).names,
                               [&](int theirs) { return likeness(ours, theirs) != Likeness::differs; });
  });
}

bool MentionGroups::has_rival(int vague, int other) {
  constexpr std::size_t kLargestBlock = 1000;
  const std::span<const int> block = keys_.blocks.beside(vague);
  return block.size() > kLargestBlock || std::ranges::any_of(block, [&](int third) {
           return sets_.root(third) != sets_.root(vague) && is_spelt(third) && is_listed(third) &&
                  agree(vague, third) && !agree(third, other);
         });
}
bool MentionGroups::is_common(int mention) const {
  constexpr int kFewInitials = 2;
  return keys_.surnames.number_of(mention) >= 0 &&
         initials_[keys_.surnames.number_of(mention)] > kFewInitials;
}
bool MentionGroups::is_doubtful(int mention, int other) {
  const auto has_middle = [&](int name) { return spellings_[name].has_middle_name(); };
  const bool may_agree = std::ranges::any_of(group(other).names, has_middle);
  const auto is_short = [&](int name) {
    return spellings_[name].is_abbreviated() && !(may_agree && has_middle(name));
  };
  return !has_id(mention) && ((is_common(mention) && std::ranges::all_of(group(mention).names, is_short)) ||
                              has_rival(mention, other));
}

Numbers MentionGroups::distinct(std::span<const int> mentions, const MentionTest& wanted) {
  Numbers found;
  std::ranges::copy_if(mentions, std::back_inserter(found), wanted);
  const auto root_of = [&](int mention) { return root(mention); };
  std::ranges::sort(
      found, {}, [&](int mention) { return std::pair(root(mention), std::string_view(at(mention).name)); });
  found.erase(std::ranges::unique(found, {}, root_of).begin(), found.end());
  return found;
}

Pairs MentionGroups::pairs_from(Index count, const std::function<void(Index, Pairs&)>& find) {
  constexpr Index kPerPiece = 256;
  sets_.flatten();
  std::vector<Pairs> pieces(divide_up(count, kPerPiece));
  parallel_for(count, kPerPiece, threads_, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) find(i, pieces[begin / kPerPiece]);
  });
  const auto all = std::views::join(pieces);
  return {all.begin(), all.end()};
}

void MentionGroups::join(int a, int b) {
  if (group(a).papers.size() < group(b).papers.size()) std::swap(a, b);
  Group& kept = group(a);
  if (&kept == &group(b)) return;
  const Group gone = std::exchange(group(b), {});
  sets_.join(a, b);
  kept.settled |= gone.settled;
  if (at(gone.first) < at(kept.first)) kept.first = gone.first;
  kept.ids.insert(kept.ids.end(), gone.ids.begin(), gone.ids.end());
  sort_distinct(kept.ids);
  kept.ids.resize(std::min(kept.ids.size(), kCrowd));
  const auto later = kept.papers.insert(kept.papers.end(), gone.papers.begin(), gone.papers.end());
  if (later != kept.papers.begin() && later != kept.papers.end() && *later < later[-1])
    std::ranges::inplace_merge(kept.papers, later);

  Numbers names = std::exchange(kept.names, {});
  names.insert(names.end(), gone.names.begin(), gone.names.end());
  std::ranges::sort(names, {}, [&](int name) {
    return std::pair(-std::ssize(spellings_[name].letters()), std::string_view(at(name).name));
  });
  constexpr std::size_t kMostNames = 8;
  for (const int name : names) {
    const auto covers = [&](int fuller) { return likeness(name, fuller) != Likeness::differs; };
    if (kept.names.size() < kMostNames && std::ranges::none_of(kept.names, covers))
      kept.names.push_back(name);
  }
}

void MentionGroups::join_unrivalled(Pairs pairs, const std::function<bool(int, int, int)>& go_together) {
  std::map<int, Numbers> partners;
  for (auto& [a, b] : pairs) {
    a = group(a).first;
    b = group(b).first;
    if (at(b) < at(a)) std::swap(a, b);
  }
  sort_distinct(pairs);
  for (const auto& [a, b] : pairs) {
    partners[a].push_back(b);
    partners[b].push_back(a);
  }
  const auto is_sole = [&](int a, int of) {
    const Numbers& all = partners[of];
    return all.size() <= kCrowd &&
           std::ranges::all_of(all, [&](int b) { return b == a || b == of || go_together(a, b, of); });
  };
  std::erase_if(pairs, [&](const auto& pair) {
    return !is_sole(pair.first, pair.second) || !is_sole(pair.second, pair.first);
  });
  std::ranges::sort(pairs, {}, [&](const auto& pair) { return std::tie(at(pair.first), at(pair.second)); });
  for (const auto& [a, b] : pairs) {
    if (go_together(a, b, b)) join(a, b);
  }
}

}  // namespace carl
