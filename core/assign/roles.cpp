#include "core/assign/roles.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "core/io/plain_words.h"
#include "core/io/word_list.h"
#include "core/read/formats/lists.h"
#include "core/text/strings.h"
#include "kernels/error.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

bool has_role(const Member& member, const std::string& role) {
  return (plain_words(member.role) + ' ').find(plain_words(role) + ' ') != std::string::npos;
}

bool is_ordinary_role(const std::string& role) {
  const std::string plain = plain_words(role);
  const auto holds = [&](const char* part) { return plain.find(part) != std::string::npos; };
  const std::vector<std::string> words = split(plain, " ");
  if (std::ranges::any_of(std::array{"chair", "senior", " meta"}, holds) ||
      any_is_listed(words, " spc ac sac "))
    return false;
  return any_is_listed(words, " pc reviewer member ") ||
         !any_is_listed(words, " sysadmin admin administrator manager observer author organizer organiser ");
}

/// "Reviewer; Session chair" is two roles, while HotCRP's "chair pc" is one.
bool is_reviewer(const Member& member) {
  return std::ranges::any_of(split_entries(replaced(member.role, ",", ";")), is_ordinary_role);
}

bool serves_in(const Member& member, const std::string& plain_track) {
  const auto is_it = [&](const std::string& name) {
    return plain_words(name) == plain_track || same_name(name, "all");
  };
  const auto lists_it = [&](const std::string& entry) {
    return is_it(entry) || std::ranges::any_of(split(entry, ","), is_it);
  };
  return member.tracks.empty() || std::ranges::any_of(member.tracks, lists_it);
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
    member.has_other_role = member.quota != 0;
    member.quota = 0;
    others.push_back(fmt::format("{} ({})", member.label, member.role.empty() ? "no role" : member.role));
  }
  if (others.empty()) return;
  reporter.note(fmt::format("  for their roles, no new submissions go to {}: {}. --role chooses who reviews",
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
      if (!serves_in(round.members[place], track)) outsiders.push_back(place);
    }
  }
}

void check_tracks(const Round& round, Reporter& reporter) {
  std::set<std::string> known;
  for (const Paper& paper : round.papers) known.insert(plain_words(paper.entry.track));
  std::vector<std::string> idle;
  for (const Member& member : round.members) {
    const auto serves = [&](const std::string& track) { return serves_in(member, track); };
    if (std::ranges::none_of(known, serves))
      idle.push_back(fmt::format("{} ({})", member.label, some_of(member.tracks)));
  }
  if (!idle.empty()) reporter.warn("no submission is in the tracks of these members: " + some_of(idle, "; "));
}

}  // namespace carl
