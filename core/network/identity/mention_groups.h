// The mentions of authors, in groups that are each one person so far, and what can be asked of two groups. A
// function that takes a mention's number means the mention's whole group, unless it speaks of spellings.
#pragma once

#include <functional>

#include "core/network/identity/buckets.h"
#include "core/network/identity/disjoint_sets.h"
#include "core/network/identity/identities.h"

namespace carl {

using Numbers = std::vector<int>;
using Pairs = std::vector<std::pair<int, int>>;
using MentionTest = std::function<bool(int mention)>;

/// More candidates than this single no one out. The bound also keeps the work in proportion to the data.
constexpr std::size_t kCrowd = 64;

class MentionGroups {
 public:
  /// Mentions that are one node so far.
  struct Group {
    Numbers names;   ///< the mentions whose names are short for no other of them
    Numbers papers;  ///< rising
    std::vector<std::pair<std::string_view, std::string_view>> ids;  ///< after their sources, ORCIDs too
    int first =
        0;  ///< the least of its mentions by their text, which orders groups whatever the files' order
    bool settled = false;
  };

  /// The mentions by what they have in common. A block is a surname and a first initial.
  struct Keys {
    Buckets ids, blocks, letters, written, surnames;
  };

  /// Each mention starts as a group of its own.
  MentionGroups(const IdentityEvidence& evidence, int threads);

  [[nodiscard]] const IdentityEvidence& evidence() const { return evidence_; }
  [[nodiscard]] const Keys& by() const { return keys_; }
  [[nodiscard]] Index mentions() const { return count_; }
  [[nodiscard]] const Mention& at(int mention) const { return *evidence_.mentions[mention]; }
  [[nodiscard]] const Spelling& spelling(int mention) const { return spellings_[mention]; }
  [[nodiscard]] Likeness likeness(int a, int b) const { return spellings_[a].compare(spellings_[b]); }

  /// A name that data.aliases has moved goes where the table says, and nowhere else.
  [[nodiscard]] bool is_spelt(int mention) const {
    return !at(mention).name.empty() && at(mention).source != kAliasedIds && !is_aside_[mention];
  }
  /// Whether it is a name with no id and no ORCID.
  [[nodiscard]] bool is_bare(int mention) const {
    return at(mention).source.empty() && at(mention).orcid.empty();
  }
  /// Whether its surname goes with many first initials.
  [[nodiscard]] bool is_common(int mention) const;
  /// How many listed mentions its block has.
  [[nodiscard]] int homonyms(int mention) const { return listed_[keys_.blocks.number_of(mention)]; }

  int root(int mention) { return sets_.root(mention); }
  Group& group(int mention) { return groups_[root(mention)]; }

  /// One that is not stands only in further records of papers. It is no node, so it casts doubt on no merge.
  bool is_listed(int mention) { return group(mention).settled || !group(mention).papers.empty(); }

  bool has_id(int mention);
  /// Whether their ids, or a paper that both are on, make them two people. Without `sure` evidence, ids of an
  /// unknown source are taken to be of any.
  bool conflict(int a, int b, bool sure = false);
  bool names_fit(int a, int b);
  bool agree(int a, int b) { return root(a) == root(b) || (!conflict(a, b) && names_fit(a, b)); }
  /// Whether a third could be `vague` as well, and is not `other`.
  bool has_rival(int vague, int other);
  /// Whether a name with no id could be someone's other than `other`'s. Initials before a common surname
  /// always could, unless a middle one agrees too.
  bool is_doubtful(int mention, int other);

  /// One mention of each group, among those that `wanted` accepts.
  Numbers distinct(std::span<const int> mentions, const MentionTest& wanted);
  /// The pairs that find(i, pairs) adds for each i below `count`, in that order. Threads call it side by
  /// side, so it must join nothing.
  Pairs pairs_from(Index count, const std::function<void(Index, Pairs&)>& find);

  void join(int a, int b);
  /// Joins each pair unless one of the two is also paired with a rival of the other. `go_together(a, b, c)`
  /// says whether a and b can both be c.
  void join_unrivalled(Pairs pairs, const std::function<bool(int, int, int)>& go_together);

  /// The marked mentions count as having no spelling, until the next call.
  void set_aside(std::vector<bool> marks) { is_aside_ = std::move(marks); }

 private:
  void start_groups();

  const IdentityEvidence& evidence_;
  int threads_;
  Index count_;
  std::vector<Spelling> spellings_;
  Keys keys_;
  Numbers initials_;  ///< how many go with each surname
  Numbers listed_;    ///< how many mentions of each block are listed
  std::vector<bool> is_aside_;
  DisjointSets sets_;
  std::vector<Group> groups_;  ///< by root
};

}  // namespace carl
