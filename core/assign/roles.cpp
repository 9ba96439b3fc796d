#include "core/assign/roles.h"

#include <fmt/format.h>

#include <set>

#include "core/assign/word_list.h"
#include "core/io/plain_words.h"
#include "core/io/strings.h"
#include "core/read/formats/lists.h"
#include "kernels/error.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

bool has_role(const Member& member, const std::string& role) {
  return (plain_words(member.role) + ' ').find(plain_words(role) + ' ') != std::string::npos;
}

bool is_reviewer(const Member& member) {
  const std::vector<std::string> words = split(plain_words(member.role), " ");
  if (any_is_listed(words, " chair chairs superchair cochair senior spc meta metareviewer ac sac "))
    return false;
  return any_is_listed(words, " pc reviewer member ") ||
         !any_is_listed(words, " sysadmin admin administrator manager observer author organizer organiser ");
}

}  // namespace

void apply_roles(std::span<const std::string> wanted, Reporter& reporter, std::vector<Member>& members) {
  for (const std::string& role : wanted) {
    if (std::ranges::none_of(members, [&](const Member& member) { return has_role(member, role); }))
      throw InputError(fmt::format("no member of the committee has the role '{:.60}'", role));
  }
  // HotCRP lists its other users with no role.
  const bool is_of_hotcrp = std::ranges::count(members, "pc", &Member::role) > 0;
  const auto reviews = [&](const Member& member) {
    if (wanted.empty()) return member.quota || (member.role.empty() ? !is_of_hotcrp : is_reviewer(member));
    return std::ranges::any_of(wanted, [&](const std::string& role) { return has_role(member, role); });
  };
  if (std::ranges::none_of(members, reviews)) return;
  std::vector<std::string> others;
  for (Member& member : members) {
    if (reviews(member)) continue;
    member.quota = 0;
    others.push_back(fmt::format("{} ({})", member.label, member.role.empty() ? "no role" : member.role));
  }
  if (others.empty()) return;
  reporter.note(fmt::format("  for their roles, no submissions go to {}: {}. --role chooses who reviews",
                            counted(std::ssize(others), "member"), some_of(others, "; ")));
}

Tracks::Tracks(const Round& round) {
  TextMap<int> numbers;
  for (const Paper& paper : round.papers) {
    const std::string track = plain_words(paper.entry.track);
    const auto [entry, is_new] = numbers.try_emplace(track, outsiders_.size());
    track_of_.push_back(entry->second);
    if (!is_new) continue;
    std::vector<int>& outsiders = outsiders_.emplace_back();
    for (int place = 0; place < std::ssize(round.members) && !track.empty(); ++place) {
      const std::vector<std::string>& own = round.members[place].tracks;
      if (!own.empty() && std::ranges::count(own, track, plain_words) == 0) outsiders.push_back(place);
    }
  }
}

void check_tracks(const Round& round, Reporter& reporter) {
  std::set<std::string> known;
  for (const Paper& paper : round.papers) known.insert(plain_words(paper.entry.track));
  std::vector<std::string> unknown;
  for (const Member& member : round.members) {
    for (const std::string& track : member.tracks) {
      if (known.insert(plain_words(track)).second) unknown.push_back(track);
    }
  }
  if (!unknown.empty())
    reporter.warn("no submission is in these tracks of members: " + some_of(unknown, "; "));
}

}  // namespace carl
