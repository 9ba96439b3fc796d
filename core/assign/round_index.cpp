#include "core/assign/round_index.h"

#include <fmt/format.h>

#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Letter case counts in a paper's id, as it does in OpenReview's.
TextMap<int>::const_iterator find_paper(const TextMap<int>& papers, std::string_view id) {
  if (const auto exact = papers.find(id); exact != papers.end()) return exact;
  if (id.starts_with('#') || id.starts_with('\'')) id.remove_prefix(1);
  return papers.find(without_fraction(id));
}

}  // namespace

std::vector<std::string> MemberKeys::all() const {
  std::vector<std::string> keys = others;
  keys.insert(keys.end(), ids.begin(), ids.end());
  return keys;
}

RoundIndex::RoundIndex(const Round& round)
    : round_(round), members_(Roster::of(round.members)), departed_(Roster::of(round.departed)) {
  for (const auto& [id, cause] : round.unreviewed) papers_[id] = kNotInRound;
  for (int place = 0; const Paper& paper : round.papers) papers_[paper.id] = place++;
  for (int place = 0; const Member& member : round.members) by_id_[plain_key(member.id)].push_back(place++);
  by_id_.erase("");
}

int RoundIndex::paper(const std::string& id) const {
  const auto found = find_paper(papers_, id);
  return found == papers_.end() ? kNotInRound : found->second;
}

bool RoundIndex::knows_paper(const std::string& id) const {
  return find_paper(papers_, id) != papers_.end();
}

void RoundIndex::require_paper(const std::string& id) const {
  if (!knows_paper(id)) throw InputError(fmt::format("no submission has the id '{}'", excerpt(id)));
}

int RoundIndex::member(const MemberKeys& keys, Likeness least) {
  std::vector<int> found;
  const auto add = [&](const std::vector<int>& more) { found.insert(found.end(), more.begin(), more.end()); };
  // An author's id in the model counts as a member's only where the committee's file gives no others.
  for (const std::string& id : keys.ids)
    add(is_number(plain_key(id)) && !by_id_.empty() ? value_or(by_id_, plain_key(id), {})
                                                    : members_.with_key(id));
  bool has_address = false;
  for (const std::string& key : keys.others) {
    add(members_.with_key(key));
    if (key.find('@') == std::string::npos) continue;
    has_address = true;
    for (const std::string& address : part_notes(key).emails) add(members_.with_key(address));
  }
  for (const std::string& key : found.empty() ? keys.all() : std::vector<std::string>()) {
    for (const int member : members_named(key, least)) {
      // A homonym with another address is someone else.
      if (!has_address || round_.members[member].email.empty()) found.push_back(member);
    }
  }
  sort_distinct(found);
  if (found.size() > 1) throw InputError(ambiguity(some_of(keys.all()), found));
  return found.empty() ? kNotInRound : found.front();
}

std::vector<int> RoundIndex::members_named(const std::string& name, Likeness least) {
  const std::vector<int> fitting = members_.named(name);
  const Spelling spelling = Spelling::of_person(without_titles(part_notes(name).names));
  std::vector<int> same = fitting;
  std::erase_if(same, [&](int member) {
    return spelling.compare(Spelling::of_person(round_.members[member].name)) != Likeness::same;
  });
  return same.empty() && least != Likeness::same ? fitting : same;
}

bool RoundIndex::has_departed(std::string_view key) const {
  return !departed_.with_key(key).empty() && members_.with_key(key).empty();
}

std::string RoundIndex::ambiguity(std::string_view key, std::span<const int> members) const {
  std::vector<std::string> labels;
  for (const int member : members) labels.push_back(round_.members[member].label);
  return fmt::format("'{}' could mean {} members ({}); name only one, best by an address alone", excerpt(key),
                     members.size(), some_of(labels, "; "));
}

}  // namespace carl
