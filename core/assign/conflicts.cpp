#include "core/assign/conflicts.h"

#include <fmt/format.h>

#include <cmath>

#include "core/assign/institutions.h"
#include "core/io/plain_words.h"
#include "core/io/strings.h"
#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"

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

/// The members at each institution.
class Workplaces {
 public:
  void add(int member, std::span<const std::string> affiliations, std::span<const std::string> addresses) {
    for (const std::string& affiliation : affiliations) {
      const InstitutionKeys keys(affiliation);
      for (const std::string& key : keys.names) by_name_[key].push_back(member);
      for (const std::string& key : keys.others) by_other_name_[key].push_back(member);
    }
    for (const std::string& address : addresses) {
      if (const std::string domain = institution_domain(address); !domain.empty())
        by_name_[domain].push_back(member);
    }
  }

  /// Calls visit(member, the institution as it is given here).
  void each_at(std::span<const std::string> affiliations, std::span<const std::string> addresses,
               const std::function<void(int, const std::string&)>& visit) const {
    const auto look_up = [&](const Members& members, std::span<const std::string> keys,
                             const std::string& shown) {
      for (const std::string& key : keys) {
        for (const int member : value_or(members, key, {})) visit(member, shown);
      }
    };
    for (const std::string& affiliation : affiliations) {
      const InstitutionKeys keys(affiliation);
      look_up(by_name_, keys.names, affiliation);
      look_up(by_name_, keys.others, affiliation);
      look_up(by_other_name_, keys.names, affiliation);
    }
    for (const std::string& address : addresses) {
      const std::string domain = institution_domain(address);
      look_up(by_name_, {&domain, 1}, domain);
    }
  }

 private:
  using Members = TextMap<std::vector<int>>;
  Members by_name_, by_other_name_;
};

std::vector<std::string> addresses_of(const Member& member) {
  std::vector<std::string> addresses = member.domains;
  addresses.push_back(member.email);
  return addresses;
}

const std::string& name_in(const Mention& named) {
  return named.name.empty() ? named.id : named.name;
}

class ConflictFinder {
 public:
  ConflictFinder(const Round& round, KnownNodes& known, std::optional<double> since)
      : round_(round),
        known_(known),
        since_(since),
        people_(known.nodes(kAuthorType)),
        works_(known.nodes(kPaperType)) {
    for (int member = 0; member < std::ssize(round.members); ++member) index_member(member);
    for (int paper = 0; paper < std::ssize(round.papers); ++paper) {
      std::vector<Mention>& authors = authors_.emplace_back(round.papers[paper].authors);
      on_paper_.push_back(members_among_authors(round.papers[paper], authors));
      for (const Mention& author : authors) submitters_.add(name_in(author), paper);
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
    for (const Pairing& pairing : std::ranges::equal_range(round_.declared, place, {}, &Pairing::first))
      found.add(pairing.second, Cause::declared, [] { return "declared for this submission"; });
    for (const int member : value_or(avoided_papers_, paper.id, {}))
      found.add(member, Cause::declared, [] { return "declared by the member"; });
    for (const Mention& author : authors_[place]) add_partners(author, place, found);

    const auto add_colleague = [&](int member, const std::string& where) {
      found.add(member, Cause::institution, [&] { return "shares " + where; });
    };
    workplaces_.each_at(paper.entry.affiliations, paper.entry.emails, add_colleague);
    avoided_places_.each_at(
        paper.entry.affiliations, paper.entry.emails, [&](int member, const std::string& where) {
          found.add(member, Cause::declared, [&] { return "declared for all at " + where; });
        });
    // Whatever a submission says, the committee's table tells where its own members are.
    for (const Authorship& one : on_paper_[place]) {
      const Member& author = round_.members[one.member];
      workplaces_.each_at(author.affiliations, addresses_of(author), add_colleague);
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
    members_.add(member.name.empty() ? member.id : member.name, place);
    for (const std::string& key : {member.email, member.id}) {
      if (!key.empty() && !is_number(key)) by_address_[fold(key)] = place;
    }
    workplaces_.add(place, member.affiliations, addresses_of(member));
    for (const std::string& entry : member.collaborators) {
      const NotedNames parts = part_notes(entry);
      const bool is_place = parts.names.empty() || same_name(parts.names, "All");  // HotCRP's "All (MIT)"
      avoided_places_.add(place, is_place ? parts.affiliations : std::vector{parts.names}, {});
      if (!is_place) avoided_people_.add(parts.names, place);
      avoided_papers_[entry].push_back(place);
    }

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

  /// A member who is known only by an address joins `authors`, under the names that the model has.
  std::vector<Authorship> members_among_authors(const Paper& paper, std::vector<Mention>& authors) {
    std::vector<Authorship> found;
    const auto add_by_address = [&](const std::string& key) {
      const int place = value_or(by_address_, fold(key), -1);
      if (place < 0 || std::ranges::count(found, place, &Authorship::member) > 0) return;
      found.push_back({place, key});
      const Member& member = round_.members[place];
      if (member.nodes.empty()) authors.push_back({member.name, member.name});
      for (const Row node : member.nodes) authors.push_back(mentions_of(people_, node).front());
    };
    for (const Mention& author : paper.authors) {
      for (const int member : members_.of(name_in(author))) found.push_back({member, name_in(author)});
      for (const Row node : candidates(author)) {
        if (by_node_.contains(node)) found.push_back({by_node_.at(node), name_in(author)});
      }
      add_by_address(author.id);
      std::ranges::for_each(part_notes(author.name).emails, add_by_address);
    }
    for (const std::string& address : paper.entry.emails)
      std::ranges::for_each(part_notes(address).emails, add_by_address);
    return found;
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
    for (const int member : avoided_people_.of(name_in(author)))
      found.add(member, Cause::declared, [&] { return "declared for its author " + name_in(author); });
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
  KnownNodes& known_;
  std::optional<double> since_;
  const NodeSet &people_, &works_;
  std::map<Mention, std::vector<Row>> candidates_;

  // These lead to members.
  Homonyms members_, avoided_people_;
  Workplaces workplaces_, avoided_places_;
  TextMap<int> by_address_;
  TextMap<std::vector<int>> avoided_papers_;
  std::map<Row, int> by_node_;
  TextMap<std::vector<std::pair<int, Row>>> by_title_;
  tsl::robin_map<std::int32_t, std::vector<Writing>> writings_;  ///< by the model's paper

  Homonyms submitters_;  ///< leads to submissions
  std::vector<std::vector<Mention>> authors_;
  std::vector<std::vector<Authorship>> on_paper_;
};

}  // namespace

std::vector<std::vector<Conflict>> find_conflicts(const Round& round, KnownNodes& known,
                                                  std::optional<double> since) {
  ConflictFinder finder(round, known, since);
  std::vector<std::vector<Conflict>> conflicts(round.papers.size());
  for (int paper = 0; paper < std::ssize(conflicts); ++paper) conflicts[paper] = finder.of(paper);
  return conflicts;
}

}  // namespace carl
