#include "core/assign/conflicts.h"

#include <fmt/format.h>

#include <cmath>

#include "core/assign/roster.h"
#include "core/io/plain_words.h"
#include "core/model/distinct.h"
#include "core/text/strings.h"

namespace carl {
namespace {

/// One paper's conflicts while they are gathered. Only the first of a member and a cause is spelt out.
class Gathered {
 public:
  explicit Gathered(std::size_t members) : causes_(members) {}

  void add(int member, Cause cause, const std::function<std::string()>& detail) {
    const int bit = 1 << static_cast<int>(cause);
    const bool is_author = (causes_[member] & 1 << static_cast<int>(Cause::author)) != 0;
    if ((causes_[member] & bit) != 0 || is_author)
      return;  // an author has all the other causes as a matter of course
    causes_[member] |= bit;
    conflicts_.push_back({member, cause, detail()});
  }

  std::vector<Conflict> take() && {
    std::ranges::sort(conflicts_, {}, [](const Conflict& one) { return std::pair(one.member, one.cause); });
    return std::move(conflicts_);
  }

 private:
  std::vector<int> causes_;
  std::vector<Conflict> conflicts_;
};

const std::string& name_in(const Mention& named) {
  return named.name.empty() ? named.id : named.name;
}

class ConflictFinder {
 public:
  ConflictFinder(const Round& round, const KnownNodes& known, std::optional<double> since)
      : round_(round),
        known_(known),
        since_(since),
        people_(known.nodes(kAuthorType)),
        works_(known.nodes(kPaperType)),
        members_(Roster::of(round.members)) {
    for (int member = 0; member < std::ssize(round.members); ++member) index_member(member);
    for (int paper = 0; paper < std::ssize(round.papers); ++paper) {
      std::vector<Mention>& authors = authors_.emplace_back(round.papers[paper].authors);
      entries_.push_back(roster_entry(round.papers[paper]));
      on_paper_.push_back(members_among_authors(entries_.back(), authors));
      for (const Mention& author : authors) submitters_.add(name_in(author), paper);
    }
    for (const Declared& one : round.declared) declared_[one.pairing.first].push_back(&one);
    for (const Declared& one : round.declared_between_members) {
      partners_[one.pairing.first].emplace_back(one.pairing.second, &one);
      partners_[one.pairing.second].emplace_back(one.pairing.first, &one);
    }
  }

  std::vector<Conflict> of(int place) {
    const Paper& paper = round_.papers[place];
    Gathered found(round_.members.size());
    for (const Authorship& one : on_paper_[place])
      found.add(one.member, Cause::author, [&] { return "may be its author " + one.as; });
    for (const auto& [member, work] : value_or(by_title_, title_key(paper.title), {}))
      found.add(member, Cause::author,
                [&, work = work] { return "wrote a paper of this title: " + works_.ids[work]; });
    for (const Declared* one : declared_[place])
      found.add(one->pairing.second, Cause::declared, [&] { return one->detail; });
    for (const Mention& author : authors_[place]) add_partners(author, place, found);
    add_colleagues(entries_[place], found);

    // Whatever a submission says, the committee's table tells where its own members are, and whom they know.
    for (const Authorship& one : on_paper_[place]) {
      const Member& author = round_.members[one.member];
      add_colleagues(roster_entry(author), found);
      for (const auto& [member, declared] : partners_[one.member]) {
        found.add(member, Cause::declared, [&, declared = declared] {
          return fmt::format("{}, with its author {}", declared->detail, author.label);
        });
      }
    }
    return std::move(found).take();
  }

 private:
  struct Authorship {
    int member;
    std::string as;
  };
  /// A paper of the model by a member, or by `as`, whom the member may be.
  struct Writing {
    int member;
    Row work, as;
  };

  /// Empty for a title that is too short to tell a paper.
  static std::string title_key(std::string_view title) {
    constexpr int kFewestWords = 4;
    std::string key = plain_words(title);
    return std::ranges::count(key, ' ') < kFewestWords ? "" : key;
  }

  const std::vector<Row>& candidates(const Mention& named) {
    const auto [entry, is_new] = candidates_.try_emplace(named);
    if (is_new) entry->second = known_.may_be(kAuthorType, named);
    return entry->second;
  }

  void index_member(int place) {
    const Member& member = round_.members[place];
    // Spellings that were too doubtful to merge may be the member too, and their co-authors the member's.
    std::vector<Row> others;
    for (const Row node : member.nodes) {
      by_node_[node] = place;
      add_writings(place, node);
      for (const Row work : known_.papers_of(node)) {
        if (const std::string key = title_key(works_.names[work]); !key.empty())
          by_title_[key].emplace_back(place, work);
      }
      for (const Mention& named : mentions_of(people_, node))
        std::ranges::copy(candidates(named), std::back_inserter(others));
    }
    if (member.nodes.empty() && member.authors.empty()) others = candidates({member.name, member.name});
    sort_distinct(others);
    for (const Row other : others) {
      if (!std::ranges::binary_search(member.nodes, other)) add_writings(place, other);
    }
  }

  void add_writings(int member, Row as) {
    for (const Row work : known_.papers_of(as)) {
      if (!since_ || !(works_.times[work] < std::floor(*since_)))
        writings_[work].push_back({member, work, as});
    }
  }

  /// The names that ids and addresses spell join `authors`. So does a member who is known only by an address,
  /// under the names that the model has.
  std::vector<Authorship> members_among_authors(const RosterEntry& entry, std::vector<Mention>& authors) {
    std::vector<std::string> names = entry.names;
    for (const std::string& address : entry.addresses) {
      const std::string name = name_spelt_by(address);
      if (name.empty()) continue;
      authors.push_back({name, name});
      names.push_back(name);
    }
    std::vector<Authorship> found;
    for (const std::string& name : names) {
      for (const int member : members_.named(name)) found.push_back({member, name});
    }
    for (const Mention& author : authors) {
      for (const Row node : candidates(author)) {
        if (by_node_.contains(node)) found.push_back({by_node_.at(node), name_in(author)});
      }
    }
    for (const std::string& address : entry.addresses) {
      for (const int place : members_.with_key(address)) {
        if (std::ranges::count(found, place, &Authorship::member) > 0) continue;
        found.push_back({place, address});
        const Member& member = round_.members[place];
        if (member.nodes.empty()) authors.push_back({member.name, member.name});
        for (const Row node : member.nodes) authors.push_back(mentions_of(people_, node).front());
      }
    }
    return found;
  }

  void add_colleagues(const RosterEntry& entry, Gathered& found) {
    for (const std::string& affiliation : entry.affiliations) {
      for (const int member : members_.at_institution(affiliation))
        found.add(member, Cause::institution, [&] { return "shares " + affiliation; });
    }
    for (const std::string& address : entry.addresses) {
      for (const int member : members_.at_domain(address))
        found.add(member, Cause::institution, [&] { return "shares " + institution_domain(address); });
    }
  }

  [[nodiscard]] std::string joint_work(const Mention& author, Row node, const Writing& writing) const {
    const bool is_sure = std::ranges::binary_search(round_.members[writing.member].nodes, writing.as);
    const float year = works_.times[writing.work];
    return fmt::format(
        "{}wrote '{:.120}'{} with {}{}",
        is_sure ? "" : fmt::format("may be {}, who ", people_.names[writing.as]),
        works_.names[writing.work].empty() ? works_.ids[writing.work] : works_.names[writing.work],
        std::isnan(year) ? "" : fmt::format(" ({:.0f})", year), people_.names[node],
        people_.names[node] == name_in(author) ? "" : ", who may be its author " + name_in(author));
  }

  void add_partners(const Mention& author, int place, Gathered& found) {
    for (const Row node : candidates(author)) {
      for (const Row work : known_.papers_of(node)) {
        const auto theirs = writings_.find(work);
        if (theirs == writings_.end()) continue;
        for (const Writing& writing : theirs->second) {
          if (writing.as != node)
            found.add(writing.member, Cause::co_author, [&] { return joint_work(author, node, writing); });
        }
      }
    }
    for (const int other : submitters_.of(name_in(author))) {
      if (other == place) continue;
      for (const Authorship& one : on_paper_[other]) {
        found.add(one.member, Cause::co_author_now, [&] {
          return fmt::format("submitted {} with {}", round_.papers[other].id, name_in(author));
        });
      }
    }
  }

  const Round& round_;
  const KnownNodes& known_;
  std::optional<double> since_;
  const NodeSet &people_, &works_;
  std::map<Mention, std::vector<Row>> candidates_;

  // These lead to members.
  Roster members_;
  std::map<int, std::vector<const Declared*>> declared_;                  ///< by paper
  std::map<int, std::vector<std::pair<int, const Declared*>>> partners_;  ///< by member
  std::map<Row, int> by_node_;
  TextMap<std::vector<std::pair<int, Row>>> by_title_;
  tsl::robin_map<std::int32_t, std::vector<Writing>> writings_;  ///< by the model's paper

  Homonyms submitters_;  ///< leads to submissions
  std::vector<RosterEntry> entries_;
  std::vector<std::vector<Mention>> authors_;
  std::vector<std::vector<Authorship>> on_paper_;
};

}  // namespace

std::vector<std::vector<Conflict>> find_conflicts(const Round& round, const KnownNodes& known,
                                                  std::optional<double> since) {
  ConflictFinder finder(round, known, since);
  std::vector<std::vector<Conflict>> conflicts(round.papers.size());
  for (int paper = 0; paper < std::ssize(conflicts); ++paper) conflicts[paper] = finder.of(paper);
  return conflicts;
}

const Conflict* gravest_conflict(std::span<const Conflict> conflicts, int member) {
  const auto found = std::ranges::lower_bound(conflicts, member, {}, &Conflict::member);
  return found != conflicts.end() && found->member == member ? &*found : nullptr;
}

std::string counts_by_cause(std::span<const std::vector<Conflict>> conflicts) {
  std::map<Cause, Index> counts;
  for (const std::vector<Conflict>& of_paper : conflicts) {
    for (int last = -1; const Conflict& conflict : of_paper) {
      if (std::exchange(last, conflict.member) != conflict.member) ++counts[conflict.cause];
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [cause, count] : counts) parts.push_back(fmt::format("{} {}", name_of(cause), count));
  return parts.empty() ? "none" : some_of(parts);
}

}  // namespace carl
