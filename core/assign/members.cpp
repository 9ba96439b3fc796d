#include "core/assign/members.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "core/io/text_file.h"
#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/search/finder.h"

namespace carl {
namespace {

/// Such as "Jane Roe (12 papers, 2002 to 2019; last 'On graphs')".
std::string described(const KnownNodes& known, Row author) {
  const NodeSet& people = known.nodes(kAuthorType);
  const NodeSet& works = known.nodes(kPaperType);
  const std::span<const Row> papers = known.papers_of(author);
  std::string facts =
      people.names[author] == people.ids[author] ? "" : fmt::format("{}; ", people.names[author]);
  facts += counted(std::ssize(papers), "paper");
  if (!papers.empty()) {
    const auto year_of = [&](Row paper) { return std::floor(std::fmax(works.times[paper], 0.0F)); };
    const auto [first, last] = std::ranges::minmax(papers, {}, year_of);
    if (year_of(first) > 0 && year_of(first) < year_of(last))
      facts += fmt::format(", {:.0f} to", year_of(first));
    if (year_of(last) > 0)
      facts += fmt::format("{} {:.0f}", facts.ends_with(" to") ? "" : ",", year_of(last));
    if (!works.names[last].empty()) facts += fmt::format("; last '{:.120}'", works.names[last]);
  }
  return fmt::format("{} ({})", people.ids[author], facts);
}

/// A line for each, with the most papers first.
std::string listed(const KnownNodes& known, std::vector<Row> authors) {
  constexpr std::size_t kMostCandidates = 20;
  std::ranges::stable_sort(authors, std::greater{}, [&](Row row) { return known.papers_of(row).size(); });
  std::vector<std::string> lines;
  lines.reserve(authors.size());
  for (const Row row : authors) lines.push_back("\n    " + described(known, row));
  return some_of(lines, "", kMostCandidates);
}

Row author_with_id(const KnownNodes& known, std::string_view id) {
  if (const std::string key = std::string(kAuthorType) + ':'; id.starts_with(key))
    id.remove_prefix(key.size());
  const Row row = known.find_any(kAuthorType, id);
  const std::string orcid = take_orcid(id);
  return row != kNoRow || orcid.empty() ? row : known.find_any(kAuthorType, orcid);
}

/// The authors that a member is, or else throws InputError.
std::vector<Row> authors_of_member(const ModelIndex& index, const Member& member,
                                   std::vector<std::string>& guesses) {
  const KnownNodes& known = index.known();
  std::vector<Row> rows;
  for (const std::string& id : member.authors) {
    if (same_name(id, kNoAuthor)) return {};
    if (const Row row = author_with_id(known, id); row != kNoRow) {
      rows.push_back(row);
    } else if (std::string_view text = id; take_orcid(text).empty()) {
      throw InputError(fmt::format("the model has no author with the id '{}'", excerpt(id)));
    }
  }
  if (!rows.empty()) return rows;

  const std::string& name = member.name.empty() ? member.id : member.name;
  std::vector<Row> fitting = name.empty() ? rows : known.may_be(kAuthorType, {name, name});
  // A conference's own number could be that of any author, so beside a name it must fit that name.
  if (const Row row = author_with_id(known, member.id); std::ranges::count(fitting, row) > 0) return {row};
  if (const Row row = author_with_id(known, member.label);
      row != kNoRow && known.nodes(kAuthorType).names[row] != member.label)
    return {row};
  const NodeSet& people = known.nodes(kAuthorType);
  const auto is_spelt_so = [&](Row row) { return people.names[row] == name || people.ids[row] == name; };
  // A number such as that of Wei Wang 0001 already tells one from the homonyms. A lone word is no candidate.
  const bool has_number = name.find_first_of("0123456789") != std::string::npos;
  const bool is_told_apart = has_number && std::ranges::any_of(fitting, is_spelt_so);
  std::erase_if(fitting, [&](Row row) {
    return !is_spelt_so(row) && (is_told_apart || Spelling::of_person(people.names[row]).is_one_word());
  });
  if (fitting.size() > 1 && member.quota == 0) return {};
  if (fitting.size() > 1)
    throw InputError(fmt::format("'{}' may be {} authors:{}", excerpt(member.label), fitting.size(),
                                 listed(known, fitting)));
  if (!fitting.empty() &&
      Spelling::of_person(name).compare(Spelling::of_person(people.names[fitting[0]])) != Likeness::same)
    guesses.push_back(fmt::format("'{}' for {}", member.label, described(known, fitting[0])));
  return fitting;
}

std::string unknown_member(const ModelIndex& index, const Member& member) {
  const NameIndex& names = index.names(index.model().types.find(std::string(kAuthorType)));
  const std::vector<Row> alike = member.authors.empty() ? names.alike(member.label, 3) : std::vector<Row>();
  return fmt::format("'{}' has no papers in the model, no keywords and no bids{}{}", excerpt(member.label),
                     alike.empty() ? "" : ". These are spelt most like it:", listed(index.known(), alike));
}

}  // namespace

void find_members(const ModelIndex& index, const std::filesystem::path& file, Reporter& reporter,
                  Round& round) {
  constexpr std::size_t kMostListed = 200;
  std::set<int> bidders;
  for (const auto& [pairing, bid] : round.bids) {
    if (bid > 0) bidders.insert(pairing.second);
  }
  std::vector<std::string> faults, guesses, newcomers;
  std::map<Row, Index> lines;
  for (int place = 0; Member& member : round.members) {
    const bool is_described = bidders.contains(place++) || !member.keywords.empty() || member.quota == 0;
    try {
      member.nodes = authors_of_member(index, member, guesses);
      sort_distinct(member.nodes);
      if (member.nodes.empty() && !is_described)
        throw InputError(faults.size() < kMostListed ? unknown_member(index, member) : "");
      if (member.nodes.empty() && member.quota != 0) newcomers.push_back(member.label);
      for (const Row row : member.nodes) {
        if (const Index first = lines.try_emplace(row, member.line).first->second; first != member.line)
          throw InputError(fmt::format("'{}' is {}, as is the member on line {}", excerpt(member.label),
                                       described(index.known(), row), first));
      }
    } catch (const InputError& error) {
      faults.emplace_back(error_at(file, member.line, error.what()).what());
    }
  }
  if (!faults.empty()) {
    throw InputError(
        fmt::format("it is not clear who {} of the committee's {} members are:\n{}\nIn a table, a column "
                    "named author takes a member's ids in the model, with semicolons between several, or "
                    "'{}' for someone who is not in it. A column named keywords, or --bids, "
                    "describes such a member",
                    faults.size(), round.members.size(), some_of(faults, "\n", kMostListed), kNoAuthor));
  }
  reporter.note(fmt::format("The committee has {}", counted(std::ssize(round.members), "member")));
  for (const std::string& guess : guesses) reporter.note("  taking " + guess);
  reporter.note_count(std::ssize(newcomers), "has no papers in the model, and is",
                      "have no papers in the model, and are",
                      "matched by their keywords or bids: " + some_of(newcomers, "; "));
}

}  // namespace carl
