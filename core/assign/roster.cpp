#include "core/assign/roster.h"

#include "core/model/distinct.h"
#include "core/read/affiliations/affiliation_terms.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/names/cjk.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

/// The text may list several, with any of the usual separators and brackets.
void add_addresses(std::string text, std::vector<std::string>& addresses) {
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",|<>()[]*\"").find(c) != std::string::npos; }, ' ');
  for (std::string& word : split(replaced(text, "mailto:", ""), " ")) {
    if (word.starts_with('~') || word.find_first_of("@.") < word.size() - 1)
      addresses.push_back(std::move(word));
  }
}

void enter(const std::string& key, int place, TextMap<std::vector<int>>& places) {
  if (key.empty()) return;
  std::vector<int>& owners = places[key];
  if (owners.empty() || owners.back() != place) owners.push_back(place);
}

}  // namespace

RosterEntry roster_entry(const Member& member) {
  RosterEntry entry{member.authors, {member.name.empty() ? member.id : member.name}, {}, member.affiliations};
  std::erase(entry.keys, kNoAuthor);
  // Brackets may hold a nickname, an earlier surname, or the name in another script.
  for (const std::string& note : part_notes(member.label).affiliations) {
    if (names_kind_of_institution(note)) continue;
    entry.names.push_back(
        is_cjk(note) != is_cjk(member.name) ? note : replaced(replaced(member.label, "(", " "), ")", " "));
  }
  entry.keys.insert(entry.keys.end(), {member.label, member.id, member.email});
  if (member.id.starts_with('~')) entry.addresses.push_back(member.id);
  add_addresses(member.email, entry.addresses);
  for (const std::string& domain : member.domains) add_addresses(domain, entry.addresses);
  return entry;
}

RosterEntry roster_entry(const Paper& paper) {
  RosterEntry entry{{paper.id}, {}, {}, paper.entry.affiliations};
  for (const Paper::Affiliation& affiliation : paper.affiliations)
    entry.affiliations.push_back(affiliation.text);
  sort_distinct(entry.affiliations);
  // What was read as an affiliation may be a name, as in "Bo Wu (吴波)", and what was read as a name may hold
  // one.
  for (const std::string& text : entry.affiliations) {
    const bool may_be_name = is_cjk(text) || text.find(' ') != std::string::npos;
    if (may_be_name && !names_kind_of_institution(text)) entry.names.push_back(text);
  }
  for (const Mention& author : paper.authors) {
    if (names_kind_of_institution(author.name)) entry.affiliations.push_back(author.name);
    entry.names.push_back(author.name.empty() ? author.id : author.name);
    if (author.id.starts_with('~') || author.id.find('@') != std::string::npos)
      entry.addresses.push_back(author.id);
  }
  for (const std::string& text : paper.entry.emails) add_addresses(text, entry.addresses);
  sort_distinct(entry.addresses);
  return entry;
}

std::string plain_key(std::string_view key) {
  if (key.starts_with('#') || key.starts_with('\'')) key.remove_prefix(1);
  return fold(without_fraction(trim(key)));
}

void Roster::add(const RosterEntry& entry, int place) {
  for (const std::string& key : entry.keys) enter(plain_key(key), place, by_key_);
  for (const std::string& name : entry.names) names_.add(name, place);
  for (const std::string& address : entry.addresses) {
    if (address.find_first_of("~@") != std::string::npos) enter(plain_key(address), place, by_key_);
    enter(institution_domain(address), place, by_domain_);
    if (const std::string name = name_spelt_by(address); !name.empty()) names_.add(name, place);
  }
  for (const std::string& affiliation : entry.affiliations) institutions_.add(affiliation, place);
}

std::vector<int> Roster::with_key(std::string_view key) const {
  return value_or(by_key_, plain_key(key), {});
}

std::vector<int> Roster::at_domain(std::string_view address) const {
  return value_or(by_domain_, institution_domain(address), {});
}

const std::vector<int>& Roster::at_institution(const std::string& affiliation) {
  const auto [answer, is_new] = colleagues_.try_emplace(affiliation);
  if (is_new) answer->second = institutions_.at(affiliation);
  return answer->second;
}

}  // namespace carl
