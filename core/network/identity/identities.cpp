#include "core/network/identity/identities.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <utility>

#include "core/model/distinct.h"
#include "core/network/identity/disjoint_sets.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

using Numbers = std::vector<int>;
using Pairs = std::vector<std::pair<int, int>>;

/// More candidates than this single no one out. The bound also keeps the work in proportion to the data.
constexpr std::size_t kCrowd = 64;
/// To be on a paper with more authors than this shows no acquaintance.
constexpr std::size_t kLargestTeam = 100;

/// The mentions that share each key.
class Buckets {
 public:
  Buckets() = default;
  /// `key_of` gives an empty key to leave a mention out. A reference or a view must outlive this.
  template <class Key>
  Buckets(Index count, const Key& key_of) : bucket_of_(count, -1) {
    Numbers keyed;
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
  Numbers bucket_of_;
  Ragged<int> members_;
};

/// Mentions that are one node so far.
struct Group {
  Numbers names;   ///< the mentions whose names are short for no other of them
  Numbers papers;  ///< rising
  std::vector<std::pair<std::string_view, std::string_view>> ids;  ///< after their sources, ORCIDs too
  int first = 0;  ///< the least of its mentions by their text, which orders groups whatever the files' order
  bool settled = false;
};

constexpr std::string_view kOrcids = "orcid";

class Resolver {
 public:
  Resolver(const IdentityEvidence& evidence, int threads)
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
    parallel_jobs(threads,
                  {[&] { start_groups(); }, fill(ids_, [&](int mention) -> auto& { return at(mention).id; }),
                   fill(blocks_, [&](int mention) { return spellings_[mention].block(); }),
                   fill(letters_, [&](int mention) -> auto& { return spellings_[mention].letters(); }),
                   fill(written_, [&](int mention) -> auto& { return spellings_[mention].as_written(); }),
                   fill(surnames_, [&](int mention) { return spellings_[mention].surname(); })});
    for (int mention = 0; mention < count_; ++mention) {
      if (blocks_.number_of(mention) < 0 || !is_listed(mention)) continue;
      const bool opens_block = listed_[blocks_.number_of(mention)]++ == 0;
      if (opens_block && surnames_.number_of(mention) >= 0) ++initials_[surnames_.number_of(mention)];
    }
  }

  Numbers resolve() && {
    join_by_ids();
    if (!evidence_.exact) {
      const auto any = [](int) { return true; };
      set_echoes_aside();
      join_by_spelling(any);
      join_by_orcids();
      join_twins(any);
      join_swapped();
      join_by_coauthors();
      join_homonyms();
      join_echoes();
    }
    Numbers roots(count_);
    for (int mention = 0; mention < count_; ++mention) roots[mention] = sets_.root(mention);
    return roots;
  }

 private:
  /// Each mention starts as a group of its own.
  void start_groups() {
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

  [[nodiscard]] const Mention& at(int mention) const { return *evidence_.mentions[mention]; }
  /// A name that data.aliases has moved goes where the table says, and nowhere else.
  [[nodiscard]] bool is_spelt(int mention) const {
    return !at(mention).name.empty() && at(mention).source != kAliasedIds && !is_aside_[mention];
  }
  [[nodiscard]] bool is_bare(int mention) const {
    return at(mention).source.empty() && at(mention).orcid.empty();
  }
  [[nodiscard]] Likeness likeness(int a, int b) const { return spellings_[a].compare(spellings_[b]); }
  Group& group(int mention) { return groups_[sets_.root(mention)]; }

  /// One that is not stands only in further records of papers. It is no node, so it casts doubt on no merge.
  bool is_listed(int mention) { return group(mention).settled || !group(mention).papers.empty(); }

  bool has_id(int mention) {
    return std::ranges::any_of(group(mention).ids, [](const auto& id) { return id.first != kAliasedIds; });
  }

  /// Without `sure` evidence, ids of an unknown source are taken to be of any.
  bool conflict(int a, int b, bool sure = false) {
    const Group* few = &group(a);
    const Group* many = &group(b);
    if (few == many) return false;
    if (few->settled && many->settled) return true;
    const auto is_database = [](std::string_view source) {
      return source != kOrcids && source != kAliasedIds;
    };
    for (const auto& [source, id] : few->ids) {
      for (const auto& [their_source, their_id] : many->ids) {
        const bool unknown = (source == kOwnIds || their_source == kOwnIds) && is_database(source) &&
                             is_database(their_source);
        if (id != their_id && (source == their_source || (unknown && !sure))) return true;
      }
    }
    if (few->papers.size() > many->papers.size()) std::swap(few, many);
    return std::ranges::any_of(few->papers,
                               [&](int paper) { return std::ranges::binary_search(many->papers, paper); });
  }

  bool names_fit(int a, int b) {
    return std::ranges::any_of(group(a).names, [&](int ours) {
      return std::ranges::any_of(group(b).names,
                                 [&](int theirs) { return likeness(ours, theirs) != Likeness::differs; });
    });
  }
  bool agree(int a, int b) { return sets_.root(a) == sets_.root(b) || (!conflict(a, b) && names_fit(a, b)); }

  void join(int a, int b) {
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

  /// Joins each pair unless one of the two is also paired with a rival of the other. `go_together(a, b, c)`
  /// says whether a and b can both be c.
  template <class Test>
  void join_unrivalled(Pairs pairs, const Test& go_together) {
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

  /// One mention of each group, among those that `wanted` accepts.
  template <class Wanted>
  Numbers distinct(std::span<const int> mentions, const Wanted& wanted) {
    Numbers found;
    std::ranges::copy_if(mentions, std::back_inserter(found), wanted);
    const auto root = [&](int mention) { return sets_.root(mention); };
    std::ranges::sort(
        found, {}, [&](int mention) { return std::pair(root(mention), std::string_view(at(mention).name)); });
    found.erase(std::ranges::unique(found, {}, root).begin(), found.end());
    return found;
  }

  /// The pairs that find(i, pairs) adds for each i below `count`, in that order. Threads call it side by
  /// side, so it must join nothing.
  template <class Find>
  Pairs pairs_from(Index count, const Find& find) {
    constexpr Index kPerPiece = 256;
    sets_.flatten();
    std::vector<Pairs> pieces(divide_up(count, kPerPiece));
    parallel_for(count, kPerPiece, threads_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) find(i, pieces[begin / kPerPiece]);
    });
    const auto all = std::views::join(pieces);
    return {all.begin(), all.end()};
  }

  template <class Wanted>
  Pairs spelt_alike(const Wanted& wanted) {
    std::vector<std::span<const int>> buckets = letters_.shared();
    std::ranges::copy(written_.shared(), std::back_inserter(buckets));
    return pairs_from(std::ssize(buckets), [&](Index bucket, Pairs& pairs) {
      const Numbers mentions =
          distinct(buckets[bucket], [&](int mention) { return is_spelt(mention) && wanted(mention); });
      for (std::size_t i = 0; i < mentions.size() && mentions.size() <= kCrowd; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          if (likeness(mentions[i], mentions[j]) == Likeness::same)
            pairs.emplace_back(mentions[i], mentions[j]);
        }
      }
    });
  }

  /// Whether a third could be `vague` as well, and is not `other`.
  bool has_rival(int vague, int other) {
    constexpr std::size_t kLargestBlock = 1000;
    const std::span<const int> block = blocks_.beside(vague);
    return block.size() > kLargestBlock || std::ranges::any_of(block, [&](int third) {
             return sets_.root(third) != sets_.root(vague) && is_spelt(third) && is_listed(third) &&
                    agree(vague, third) && !agree(third, other);
           });
  }

  /// Whether its surname goes with many first initials.
  [[nodiscard]] bool is_common(int mention) const {
    constexpr int kFewInitials = 2;
    return surnames_.number_of(mention) >= 0 && initials_[surnames_.number_of(mention)] > kFewInitials;
  }

  /// Whether a name with no id could be someone's other than `other`'s. Initials before a common surname
  /// always could, unless a middle one agrees too.
  bool is_doubtful(int mention, int other) {
    const auto has_middle = [&](int name) { return spellings_[name].has_middle_name(); };
    const bool may_agree = std::ranges::any_of(group(other).names, has_middle);
    const auto is_short = [&](int name) {
      return spellings_[name].is_abbreviated() && !(may_agree && has_middle(name));
    };
    return !has_id(mention) && ((is_common(mention) && std::ranges::all_of(group(mention).names, is_short)) ||
                                has_rival(mention, other));
  }

  /// Sorted by the co-authors' blocks.
  Pairs coauthors_of(int mention) {
    Pairs coauthors;
    for (const int paper : group(mention).papers) {
      if (evidence_.papers[paper].size() > kLargestTeam) continue;
      for (const int other : evidence_.papers[paper]) {
        const int block = blocks_.number_of(other);
        if (block >= 0 && block != blocks_.number_of(mention)) coauthors.emplace_back(block, other);
      }
    }
    sort_distinct(coauthors);
    return coauthors;
  }

  /// How surely two co-authors are one person, in halves: a name that many have counts for one half only.
  int sameness(int a, int b) {
    if (sets_.root(a) == sets_.root(b) && has_id(a)) return 2;
    if (!agree(a, b)) return 0;
    constexpr int kFewHomonyms = 4;
    const bool whole = !spellings_[a].is_abbreviated() && !spellings_[b].is_abbreviated();
    const bool is_rare = listed_[blocks_.number_of(a)] <= kFewHomonyms;
    return whole || is_rare || (!has_rival(a, b) && !has_rival(b, a)) ? 2 : 1;
  }

  /// How many of its papers have so many people from among `coauthors`.
  Index papers_with(int mention, const Pairs& coauthors, int people = 1) {
    std::map<int, int> halves_of;
    const auto halves_for = [&](int other) {
      const auto [entry, added] = halves_of.try_emplace(other, 0);
      int& best = entry->second;
      if (!added) return best;
      const auto alike =
          std::ranges::equal_range(coauthors, blocks_.number_of(other), {}, &Pairs::value_type::first);
      for (const auto& [block, theirs] : alike | std::views::take(kCrowd))
        best = best == 2 ? 2 : std::max(best, sameness(other, theirs));
      return best;
    };
    return std::ranges::count_if(group(mention).papers, [&](int paper) {
      int halves = 0;
      return evidence_.papers[paper].size() <= kLargestTeam &&
             std::ranges::any_of(evidence_.papers[paper],
                                 [&](int other) { return (halves += halves_for(other)) >= 2 * people; });
    });
  }

  void join_by_ids() {
    const Buckets settled(count_, [&](int mention) {
      return evidence_.settled[mention] < 0 ? "" : std::to_string(evidence_.settled[mention]);
    });
    for (const std::span<const int> node : settled.shared()) {
      for (const int mention : node) join(node.front(), mention);
    }
    const auto join_all = [&](std::span<const int> mentions) {
      for (const int mention : mentions) {
        if (!group(mentions.front()).settled || !group(mention).settled) join(mentions.front(), mention);
      }
    };
    // A name alone is no id where ORCIDs tell its bearers apart, and two sources may give one number to two
    // people.
    for (const std::span<const int> mentions : ids_.shared()) {
      const bool given =
          std::ranges::any_of(mentions, [&](int mention) { return !at(mention).source.empty(); });
      std::map<std::string_view, Numbers> parts;
      for (const int mention : mentions)
        parts[given ? std::string_view() : at(mention).orcid].push_back(mention);
      const auto is_foreign = [&](int mention) {
        const std::string& source = at(mention).source;
        bool met = false;
        for (const int other : mentions | std::views::take(kCrowd)) {
          if (source.empty() || at(other).source.empty() || at(other).source == source) continue;
          if (!is_spelt(mention) || !is_spelt(other) ||
              spellings_[mention].surname() == spellings_[other].surname() ||
              likeness(mention, other) != Likeness::differs)
            return false;
          met = true;
        }
        return met && !evidence_.exact;
      };
      if (std::ranges::all_of(mentions, is_foreign)) {
        parts.clear();
        for (const int mention : mentions) parts[at(mention).source].push_back(mention);
      }
      for (const auto& [mark, same] : parts) join_all(same);
    }
  }

  template <class Wanted>
  void join_by_spelling(const Wanted& wanted) {
    const Pairs pairs = spelt_alike([&](int mention) { return is_bare(mention) && wanted(mention); });
    join_unrivalled(pairs, [&](int a, int b, int) {
      return !conflict(a, b) && (likeness(a, b) == Likeness::same || !is_bare(a) || !is_bare(b) ||
                                 sets_.root(a) == sets_.root(b));
    });
  }

  void join_by_orcids() {
    const Buckets orcids(count_, [&](int mention) -> auto& { return at(mention).orcid; });
    for (const std::span<const int> bucket : orcids.shared()) {
      Numbers mentions(bucket.begin(), bucket.end());
      std::ranges::sort(mentions, {}, [&](int mention) -> auto& { return at(mention); });
      for (const int mention : mentions) {
        if (!conflict(mentions.front(), mention, true)) join(mentions.front(), mention);
      }
    }
  }

  /// Those of which `wanted` accepts either.
  template <class Wanted>
  void join_twins(const Wanted& wanted) {
    std::map<std::pair<int, int>, Index> papers;
    for (const auto& [a, b] : evidence_.twins) {
      if (is_spelt(a) && is_spelt(b) && sets_.root(a) != sets_.root(b) && (wanted(a) || wanted(b)))
        ++papers[std::minmax({sets_.root(a), sets_.root(b)})];
    }
    Pairs pairs;
    for (const auto& [a, b] : evidence_.twins) {
      const Index shared = value_or(papers, std::minmax({sets_.root(a), sets_.root(b)}), 0);
      const auto holds = [&](int mention, int other) {
        return !spellings_[mention].is_abbreviated() || shared > std::ssize(group(mention).papers) ||
               !is_doubtful(mention, other);
      };
      if (shared > 0 && is_spelt(a) && is_spelt(b) && holds(a, b) && holds(b, a)) pairs.emplace_back(a, b);
    }
    join_unrivalled(pairs, [&](int a, int b, int both) {
      return !conflict(a, b, true) && (b == both || has_id(both) || names_fit(a, b));
    });
  }

  /// "Roe Jane" is "Jane Roe". But Li and Yang are both surnames, so "Li Yang" needs more to be "Yang Li".
  void join_swapped() {
    const Pairs pairs = pairs_from(count_, [&](int a, Pairs& found) {
      const std::optional<Spelling> swapped = is_spelt(a) ? spellings_[a].swapped() : std::nullopt;
      if (!swapped || letters_.with_key(swapped->letters()).size() > kCrowd) return;
      for (const int b : letters_.with_key(swapped->letters())) {
        if (!is_spelt(b) || swapped->compare(spellings_[b]) != Likeness::same || conflict(a, b)) continue;

        const auto is_shared = [&](int mention) {
          return std::ranges::any_of(surnames_.beside(mention), [&](int other) {
            return likeness(mention, other) == Likeness::differs;
          });
        };
        if (!is_shared(a) || !is_shared(b) || papers_with(a, coauthors_of(b)) > 0) found.emplace_back(a, b);
      }
    });
    join_unrivalled(pairs, [&](int a, int b, int) { return !conflict(a, b); });
  }

  /// The pairs of a block's groups whose names fit, and that share enough co-authors.
  void pair_by_coauthors(std::span<const int> block, Pairs& pairs) {
    const Numbers mentions = distinct(block, [&](int mention) { return is_spelt(mention); });
    if (mentions.size() < 2) return;
    std::vector<Pairs> coauthors;
    Pairs writes_with;  // a block of co-authors, and a place in `mentions`
    for (int i = 0; i < std::ssize(mentions); ++i) {
      for (const auto& [theirs, mention] : coauthors.emplace_back(coauthors_of(mentions[i])))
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
      if (!agree(a, b)) continue;
      if (papers_with(a, coauthors[j]) + papers_with(b, coauthors[i]) == 0) continue;
      // A spelling goes to one node with all of its papers, so each of a doubtful one's needs evidence.
      const auto holds = [&](int mention, int other, const Pairs& theirs) {
        constexpr int kForCommonName = 3;
        return !is_doubtful(mention, other) ||
               papers_with(mention, theirs, is_common(mention) ? kForCommonName : 1) ==
                   std::ssize(group(mention).papers);
      };
      if (holds(a, b, coauthors[j]) && holds(b, a, coauthors[i])) pairs.emplace_back(a, b);
    }
  }

  void join_by_coauthors() {
    const std::vector<std::span<const int>> blocks = blocks_.shared();
    const Pairs pairs = pairs_from(
        std::ssize(blocks), [&](Index block, Pairs& found) { pair_by_coauthors(blocks[block], found); });
    join_unrivalled(pairs, [&](int a, int b, int) { return agree(a, b); });
  }

  /// An id and a name, or two ids, that are spelt alike and have no other candidate.
  void join_homonyms() {
    Pairs pairs = spelt_alike([](int) { return true; });
    std::erase_if(pairs, [&](const auto& pair) {
      const auto [a, b] = pair;
      if (!has_id(a) && !has_id(b)) return true;
      if (conflict(a, b)) return true;
      const bool is_short = spellings_[a].is_abbreviated() || spellings_[b].is_abbreviated();
      return is_short && ((has_id(a) && has_id(b)) || has_rival(a, b) || has_rival(b, a));
    });
    join_unrivalled(pairs, [&](int a, int b, int) { return agree(a, b); });
  }

  /// An echo is a bare name with initials that stands only in further records of papers. Echoes wait until
  /// the others are merged, so that to give a paper again with initials parts no one.
  void set_echoes_aside() {
    for (int mention = 0; mention < count_; ++mention)
      is_aside_[mention] = !is_listed(mention) && is_bare(mention) && spellings_[mention].is_abbreviated();
  }

  /// An echo may tell who a name is that has found no fuller one.
  void join_echoes() {
    if (std::ranges::count(is_aside_, true) == 0) return;
    const std::vector<bool> is_echo = std::exchange(is_aside_, std::vector<bool>(count_));
    const auto is_short = [&](int name) { return spellings_[name].is_abbreviated(); };
    join_by_spelling(
        [&](int mention) { return !has_id(mention) && std::ranges::all_of(group(mention).names, is_short); });
    join_twins([&](int mention) { return is_echo[mention]; });
  }

  const IdentityEvidence& evidence_;
  int threads_;
  Index count_;
  std::vector<Spelling> spellings_;
  Buckets ids_, blocks_, letters_, written_, surnames_;
  Numbers initials_;  ///< how many go with each surname
  Numbers listed_;    ///< how many mentions of each block are listed
  std::vector<bool> is_aside_;
  DisjointSets sets_;
  std::vector<Group> groups_;  ///< by root
};

}  // namespace

std::vector<int> find_identities(const IdentityEvidence& evidence, int threads) {
  return Resolver(evidence, threads).resolve();
}

}  // namespace carl
