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

constexpr std::size_t kMostFaults = 200;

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

/// What the search for the members has to tell.
struct Findings {
  std::vector<std::string> guesses;        ///< names that were taken for another spelling
  std::vector<std::string> settling_rows;  ///< of CSV, one for each name that fits several authors
  bool has_unknown = false;                ///< whether nothing describes some member
};

/// With its words swapped, "Jane Roe" fits "Jane, R.". But that is no candidate beside "Roe, Jane A.".
void drop_swapped_initials(const NodeSet& people, const std::string& name, std::vector<Row>& fitting) {
  const Spelling typed = Spelling::of_person(name);
  const auto is_short = [&](Row row) { return Spelling::of_person(people.names[row]).is_abbreviated(); };
  const auto fits_in_order = [&](Row row) {
    return typed.compare(Spelling::of_person(people.names[row])) != Likeness::differs;
  };
  if (typed.is_abbreviated()) return;
  if (std::ranges::any_of(fitting, [&](Row row) { return fits_in_order(row) && !is_short(row); }))
    std::erase_if(fitting, [&](Row row) { return is_short(row) && !fits_in_order(row); });
}

/// The authors that a member is, or else throws InputError.
std::vector<Row> authors_of_member(const ModelIndex& index, const Member& member, Findings& findings) {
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
  drop_swapped_initials(people, name, fitting);
  if (fitting.size() > 1 && member.quota == 0) return {};
  if (fitting.size() > 1) {
    const Row likeliest = std::ranges::max(fitting, {}, [&](Row row) { return known.papers_of(row).size(); });
    findings.settling_rows.push_back(safe_csv_cell(member.label) + ',' +
                                     safe_csv_cell(people.ids[likeliest]));
    throw InputError(fmt::format("'{}' may be {} authors:{}", excerpt(member.label), fitting.size(),
                                 listed(known, fitting)));
  }
  if (!fitting.empty() &&
      Spelling::of_person(name).compare(Spelling::of_person(people.names[fitting[0]])) != Likeness::same)
    findings.guesses.push_back(fmt::format("'{}' for {}", member.label, described(known, fitting[0])));
  return fitting;
}

std::string unknown_member(const ModelIndex& index, const Member& member) {
  const NameIndex& names = index.names(index.model().types.find(std::string(kAuthorType)));
  const std::vector<Row> alike = member.authors.empty() ? names.alike(member.label, 3) : std::vector<Row>();
  return fmt::format("'{}' has no papers in the model, no keywords and no bids{}{}", excerpt(member.label),
                     alike.empty() ? "" : ". These are spelt most like it:", listed(index.known(), alike));
}

std::string advice_on(const Findings& findings) {
  std::string advice =
      "To say who a member is, give their id in the model, as listed above. In a list, write author:ID in "
      "place of the name. In a table, add a column named author, which takes semicolons between several ids "
      "and may be empty";
  if (!findings.settling_rows.empty())
    advice += ". These rows take the author with the most papers, so check them:\nname,author\n" +
              some_of(findings.settling_rows, "\n", kMostFaults);
  if (findings.has_unknown)
    advice += fmt::format(
        "\nFor someone who is not in the model, write '{}' as their author, and also give their subjects in "
        "a column named keywords, or their --bids",
        kNoAuthor);
  return advice;
}

}  // namespace

void find_members(const ModelIndex& index, const std::filesystem::path& file, Reporter& reporter,
                  Round& round) {
  std::set<int> bidders;
  for (const auto& [pairing, bid] : round.bids) {
    if (bid > 0) bidders.insert(pairing.second);
  }
  std::vector<std::string> faults, newcomers;
  Findings findings;
  std::map<Row, Index> lines;
  for (int place = 0; Member& member : round.members) {
    const bool is_described = bidders.contains(place++) || !member.keywords.empty() || member.quota == 0;
    try {
      member.nodes = authors_of_member(index, member, findings);
      sort_distinct(member.nodes);
      if (member.nodes.empty() && !is_described) {
        findings.has_unknown = true;
        throw InputError(faults.size() < kMostFaults ? unknown_member(index, member) : "");
      }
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
    throw InputError(fmt::format("{} of the committee's {} members could not be settled:\n{}\n{}",
                                 faults.size(), round.members.size(), some_of(faults, "\n", kMostFaults),
                                 advice_on(findings)));
  }
  reporter.note(fmt::format("The committee has {}", counted(std::ssize(round.members), "member")));
  for (const std::string& guess : findings.guesses) reporter.note("  taking " + guess);
  reporter.note_count(std::ssize(newcomers), "has no papers in the model, and is",
                      "have no papers in the model, and are",
                      "matched by their keywords or bids: " + some_of(newcomers, "; "));
}

}  // namespace carl
