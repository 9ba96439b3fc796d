#include "core/assign/declarations.h"

#include <fmt/format.h>

#include "core/assign/entry_items.h"
#include "core/assign/round_index.h"
#include "core/model/distinct.h"
#include "core/read/formats/fields.h"
#include "core/text/strings.h"

namespace carl {
namespace {

using Owners = std::vector<int>;

/// Whom an item fits in a roster.
struct ItemMatches {
  [[nodiscard]] bool empty() const { return people.empty() && colleagues.empty(); }

  Owners people;
  Owners colleagues;  ///< at the institution or the domain that it names
};

ItemMatches matches_of(const EntryItem& item, Roster& roster) {
  ItemMatches found;
  const auto add = [](const Owners& more, Owners& owners) {
    owners.insert(owners.end(), more.begin(), more.end());
  };
  for (const std::string& key : item.keys) add(roster.with_key(key), found.people);
  if (!item.name.empty()) add(roster.named(item.name), found.people);
  if (!item.domain.empty()) add(roster.at_domain(item.domain), found.colleagues);
  if (!item.institution.empty() && found.people.empty())
    add(roster.at_institution(item.institution), found.colleagues);
  sort_distinct(found.people);
  return found;
}

/// So that it bars all whom it fits, and is no error.
Declaration leniently(Declaration declaration) {
  if (declaration.kind != Declaration::Kind::of_member) declaration.kind = Declaration::Kind::collaborator;
  return declaration;
}

class DeclarationMatcher {
 public:
  DeclarationMatcher(BadRecords& bad, Round& round) : bad_(bad), round_(round), index_(round) {}

  void match(const Declaration& declaration) {
    if (declaration.kind != Declaration::Kind::of_member && index_.paper(declaration.paper) == kNotInRound)
      return;
    std::vector<EntryItem> unmatched;
    bool any = false;
    for (const EntryItem& item : items_of_entry(declaration.text)) {
      if (item.is_aside) {
        match_item(leniently(declaration), item);
      } else {
        any |= match_with_halves(declaration, item, unmatched);
      }
    }
    for (const EntryItem& item : unmatched) account_for(declaration, item, any);
  }

 private:
  /// "Roe, Jane" is one person, while "Wu, Roe" and "Jane Roe, Wu" are two.
  bool match_with_halves(Declaration declaration, const EntryItem& item, std::vector<EntryItem>& unmatched) {
    const bool fits_whole = match_item(declaration, item);
    std::vector<EntryItem> halves = halves_of(item);
    if (fits_whole && std::ranges::none_of(halves, &EntryItem::is_person)) return true;
    if (fits_whole) declaration = leniently(declaration);
    const std::size_t fitting =
        std::erase_if(halves, [&](const EntryItem& half) { return match_item(declaration, half); });
    if (!fits_whole && fitting == 0) halves = {item};
    for (EntryItem& rest : halves) {
      // "Roe, Jon" may be a slip for another Roe.
      rest.is_person = item.is_person && !fits_whole;
      unmatched.push_back(std::move(rest));
    }
    return fits_whole || fitting > 0;
  }

  /// Returns whether it means anyone or anything in the round.
  bool match_item(const Declaration& declaration, const EntryItem& item) {
    if (std::ranges::any_of(item.keys, [&](const std::string& key) { return index_.has_departed(key); })) {
      round_.unmatched.push_back({declaration.where, item.text, "this member has left"});
      return true;
    }
    const std::string detail = fmt::format("{} says '{:.100}'", declaration.where.text(), item.text);
    const auto declare = [&](const ItemMatches& found, std::vector<Declared>& list,
                             const auto& pairing_with) {
      for (const Owners* owners : {&found.people, &found.colleagues}) {
        for (const int owner : *owners) list.push_back({pairing_with(owner), detail});
      }
      return !found.empty();
    };
    if (declaration.kind != Declaration::Kind::of_member) {
      const int paper = index_.paper(declaration.paper);
      return declare(members_meant(declaration, item), round_.declared,
                     [&](int member) { return Pairing{paper, member}; });
    }
    if (!papers_) papers_ = Roster::of(round_.papers);
    const int member = declaration.member;
    const bool fits_papers = declare(matches_of(item, *papers_), round_.declared,
                                     [&](int paper) { return Pairing{paper, member}; });
    const auto is_numeric = [](const std::string& key) { return is_number(plain_key(key)); };
    if (std::ranges::any_of(item.keys, is_numeric)) return fits_papers;  // and is no member's id
    const bool fits_members = declare(matches_of(item, index_.members()), round_.declared_between_members,
                                      [&](int other) { return Pairing{member, other}; });
    return fits_papers || fits_members;
  }

  /// A collaborator may be any of those whom the name fits. Another entry means one of them.
  ItemMatches members_meant(const Declaration& declaration, const EntryItem& item) {
    ItemMatches found = matches_of(item, index_.members());
    if (declaration.kind == Declaration::Kind::collaborator || found.people.size() < 2) return found;
    EntryItem by_keys{.keys = item.keys};
    Owners meant = matches_of(by_keys, index_.members()).people;
    if (meant.empty()) meant = index_.members_named(item.name);
    if (meant.size() == 1) {
      found.people = meant;
    } else {
      bad_.add(declaration.where.file, declaration.where.line, index_.ambiguity(item.text, found.people));
    }
    return found;
  }

  void account_for(const Declaration& declaration, const EntryItem& item, bool others_matched) {
    const bool is_meant_for_member =
        (declaration.kind == Declaration::Kind::reviewer && (item.is_person || !others_matched)) ||
        (declaration.kind == Declaration::Kind::conflict && item.is_person);
    if (is_meant_for_member && !(item.may_be_note && others_matched)) {
      bad_.add(declaration.where.file, declaration.where.line,
               fmt::format("no member of the committee is '{}'. Correct the entry, or add that person to the "
                           "committee with a quota of 0; write an institution as All (NAME)",
                           excerpt(item.text)));
    }
    round_.unmatched.push_back({declaration.where, item.text,
                                declaration.kind == Declaration::Kind::of_member
                                    ? "it matches no submission, author or member"
                                    : "it matches no member"});
  }

  BadRecords& bad_;
  Round& round_;
  RoundIndex index_;
  std::optional<Roster> papers_;
};

}  // namespace

void match_declarations(BadRecords& bad, Round& round) {
  if (round.declarations.empty()) return;
  DeclarationMatcher matcher(bad, round);
  for (const Declaration& declaration : round.declarations) matcher.match(declaration);
}

}  // namespace carl
