#include "core/assign/pair_files.h"

#include <fmt/format.h>

#include <cmath>

#include "core/assign/columns.h"
#include "core/io/numbers.h"
#include "core/io/other_formats.h"
#include "core/model/distinct.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/dialects.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "core/read/names/homonyms.h"

namespace carl {
namespace {

/// Finds papers by their ids, and members by their labels, addresses, ids or names.
class RoundIndex {
 public:
  static constexpr int kUnknown = -1;
  static constexpr int kWithdrawn = -2;

  explicit RoundIndex(const Round& round) : round_members_(round.members) {
    for (const std::string& id : round.withdrawn) papers_[id] = kWithdrawn;
    for (int place = 0; const Paper& paper : round.papers) papers_[paper.id] = place++;
    for (int place = 0; const Member& member : round.members) {
      for (const std::string& key : {member.label, member.email, member.id})
        members_.try_emplace(fold(key), place);
      for (const std::string& id : member.authors) members_.try_emplace(fold(id), place);
      names_.add(member.name, place++);
    }
    members_.erase("");
  }

  [[nodiscard]] int paper(const std::string& id) const {
    const int exact = value_or(papers_, id, kUnknown);
    return exact != kUnknown ? exact : value_or(papers_, plain_number(id), kUnknown);
  }

  /// By the first of these that names any.
  std::vector<int> members(std::span<const std::string> keys) {
    for (const std::string& key : keys) {
      for (const std::string& form : {key, plain_number(key), some_of(part_notes(key).emails)}) {
        if (const auto found = members_.find(fold(form)); found != members_.end()) return {found->second};
      }
    }
    // A namesake with another address is someone else.
    const bool has_address =
        std::ranges::any_of(keys, [](const std::string& key) { return key.find('@') != std::string::npos; });
    for (const std::string& key : keys) {
      std::vector<int> found = names_.of(key);
      std::erase_if(found, [&](int member) { return has_address && !round_members_[member].email.empty(); });
      if (!found.empty()) return found;
    }
    return {};
  }

 private:
  /// 7 for #7 or 7.0.
  static std::string plain_number(std::string text) {
    if (text.starts_with('#')) text.erase(0, 1);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return is_number(text) ? text : "";
  }

  std::span<const Member> round_members_;
  TextMap<int> papers_, members_;
  Homonyms names_;
};

struct PairRow {
  Index line = 0;
  std::string paper;
  std::vector<std::string> member;  ///< the ways in which the row names one
  std::string value;
  bool marks_conflict = false;
};

struct PairColumns : PersonColumns {
  explicit PairColumns(const TableHeader& header)
      : PersonColumns(header),
        paper(header, "paper|paper id|pid|submission #|submission id|head|forum|id"),
        id(header, "member #|reviewer id|member id|user id|tail|profile id"),
        bid(header, "bid|bids|preference|pref|label|weight|value|score"),
        conflict(header, "conflict|conflicttype") {}

  Columns paper, id, bid, conflict;
};

bool says_no(std::string_view cell) {
  const std::string word = fold(cell);
  return word == "0" || word == "0.0" || word == "no" || word == "false" || word == "none";
}

std::vector<PairRow> rows_under(TextFile& file, const TableHeader& header, PairFile kind, BadRecords& bad) {
  const PairColumns columns(header);
  if (kind == PairFile::bids && columns.bid.empty())
    throw error_at(file.path(), header.lines_above + 1,
                   "no column holds the bids; name it bid or preference");
  for (const std::string& name : header.names) {
    if (header.find_all(name).size() > 1 && !name.empty())
      throw error_at(file.path(), header.lines_above + 1,
                     fmt::format("two columns are named '{}'; give one reviewer a row", excerpt(name)));
  }
  std::vector<PairRow> rows;
  for (Table table(file, header, bad); table.next();) {
    if (table.cells().size() > header.names.size() && table.misfit()) {
      bad.add(file.path(), table.line(), table.misfit().value_or(""));
      continue;
    }
    PairRow row{table.line(),
                columns.paper.first(table),
                {columns.email.first(table), columns.name(table), columns.id.first(table)},
                columns.bid.first(table)};
    std::erase(row.member, "");
    const std::string mark = columns.conflict.first(table);
    // HotCRP's preferences leave the mark empty where there is no conflict.
    const bool is_marked = !mark.empty() || (!columns.conflict.empty() && !columns.bid.empty());
    row.marks_conflict =
        is_marked ? !mark.empty() && !says_no(mark) : kind == PairFile::conflicts && !says_no(row.value);
    rows.push_back(std::move(row));
  }
  return rows;
}

/// With no header, the paper comes first, unless the other order fits more rows. Where both are numbers that
/// fit either way, EasyChair's files have the member first.
std::vector<PairRow> bare_rows(TextFile& file, PairFile kind, const Round& round, RoundIndex& index,
                               BadRecords& bad) {
  const std::size_t width = kind == PairFile::bids ? 3 : 2;
  const auto names_paper = [&](const std::string& cell) { return index.paper(cell) != RoundIndex::kUnknown; };
  std::optional<TableHeader> header = find_header(file, [&](const TableHeader& line) {
    return line.names.size() >= width && (names_paper(line.names[0]) || names_paper(line.names[1]));
  });
  if (!header) {
    throw error_at(
        file.path(), 1,
        fmt::format(
            "no line has the columns paper, reviewer{}, either as a header or with the id of a submission",
            kind == PairFile::bids ? " and bid" : ""));
  }
  std::vector<PairRow> rows;
  Index lead = 0;
  while (const auto line = file.next_line()) {
    std::vector<std::string> cells = split_line(*line, header->separator);
    std::erase(cells, "");
    if (cells.size() < 2 && (cells.empty() || file.line() <= header->lines_above)) continue;  // a title
    const bool names_another =
        cells.size() == 3 && !is_number(cells[2]) && !index.members({&cells[2], 1}).empty();
    if (cells.size() < width || cells.size() > 3 || names_another) {
      bad.add(
          file.path(), file.line(),
          fmt::format("the row has {} cells, and should have {}, with one reviewer", cells.size(), width));
      continue;
    }
    for (const int first : {0, 1}) {
      if (names_paper(cells[first]) && !index.members({&cells[1 - first], 1}).empty())
        lead += first == 0 ? 1 : -1;
    }
    const std::string value = cells.size() > 2 ? cells[2] : "";
    rows.push_back(
        {file.line(), cells[0], {cells[1]}, value, kind == PairFile::conflicts && !says_no(value)});
  }
  if (lead < 0 || (lead == 0 && round.papers.front().entry.system == kEasyChair)) {
    for (PairRow& row : rows) std::swap(row.paper, row.member.front());
  }
  return rows;
}

/// Nothing for a word that no system uses.
std::optional<float> bid_in_words(std::string_view word) {
  static constexpr auto kBids = std::to_array<std::pair<std::string_view, float>>({{"yes", 1},
                                                                                   {"eager", 1},
                                                                                   {"veryhigh", 1},
                                                                                   {"high", 0.5F},
                                                                                   {"willing", 0.5F},
                                                                                   {"maybe", 0.5F},
                                                                                   {"inapinch", 0.1F},
                                                                                   {"", 0},
                                                                                   {"neutral", 0},
                                                                                   {"notentered", 0},
                                                                                   {"nobid", 0},
                                                                                   {"low", -0.5F},
                                                                                   {"verylow", -1},
                                                                                   {"no", -1},
                                                                                   {"notwilling", -1}});
  const std::string name = loose_name(word);
  const auto* const found = std::ranges::find(kBids, name, &std::pair<std::string_view, float>::first);
  return found == kBids.end() ? std::nullopt : std::optional(found->second);
}

/// HotCRP writes the member's expertise after it, as a letter.
std::string number_in_bid(std::string_view bid) {
  return replaced(bid.substr(0, bid.find_last_not_of("XYZ") + 1), "−", "-");
}

class PairReader {
 public:
  PairReader(PairFile kind, Round& round)
      : kind_(kind), round_(round), index_(round), largest_(round.members.size()) {}

  RoundIndex& index() { return index_; }

  /// Throws InputError for a bad row.
  void add(const PairRow& row) {
    constexpr double kHotCrpConflict = -100;
    const int paper = index_.paper(row.paper);
    if (paper == RoundIndex::kWithdrawn) return;
    if (paper == RoundIndex::kUnknown)
      throw InputError(fmt::format("no submission has the id '{}'", excerpt(row.paper)));
    for (const std::string& key : row.member) {
      if (has_semicolons(key) || std::ranges::count(key, '@') > 1)
        throw InputError(fmt::format("'{}' names several reviewers; give each a row", excerpt(key)));
    }
    const std::vector<int> members = index_.members(row.member);
    if (members.empty())
      throw InputError(fmt::format("no member of the committee is '{}'", excerpt(some_of(row.member))));

    const bool is_bid = kind_ == PairFile::bids && !row.marks_conflict && !same_name(row.value, "conflict");
    const std::optional<float> word = bid_in_words(row.value);
    if (is_bid && !word && row.value.find_first_of("0123456789") == std::string::npos)
      throw InputError(
          fmt::format("a bid must be a number, or a word such as yes, maybe, no or conflict, not '{}'",
                      excerpt(row.value)));
    const double number = is_bid && !word ? numbers_.read(number_in_bid(row.value)) : 0;
    if (is_bid ? number <= kHotCrpConflict : kind_ == PairFile::bids || row.marks_conflict) {
      for (const int member : members) round_.declared.emplace_back(paper, member);
    } else if (is_bid) {
      if (members.size() > 1)
        throw InputError(fmt::format("'{}' may be {} members; give an address or an id",
                                     excerpt(some_of(row.member)), members.size()));
      const Pairing pairing{paper, members.front()};
      round_.bids[pairing] = word.value_or(0);  // a later row replaces an earlier one
      numbered_.erase(pairing);
      if (number != 0) numbered_[pairing] = number;
      largest_[pairing.second] = std::max(largest_[pairing.second], std::abs(number));
    }
  }

  /// Each member has a scale of their own, so that large numbers buy nothing.
  void finish() {
    for (const auto& [pairing, number] : numbered_)
      round_.bids[pairing] = static_cast<float>(number / largest_[pairing.second]);
    std::erase_if(round_.bids, [](const auto& entry) { return entry.second == 0; });
    sort_distinct(round_.declared);
  }

 private:
  PairFile kind_;
  Round& round_;
  RoundIndex index_;
  NumberColumn numbers_;
  std::map<Pairing, double> numbered_;
  std::vector<double> largest_;  ///< by member
};

}  // namespace

void read_pair_file(const std::filesystem::path& path, PairFile kind, const Config::Data& data,
                    Reporter& reporter, Round& round) {
  TextFile file = data.open(path);
  refuse_other_formats(file);
  BadRecords bad(data.skip_bad);
  PairReader reader(kind, round);
  const std::optional<TableHeader> header = find_header(file, [](const TableHeader& line) {
    const PairColumns columns(line);
    return !columns.paper.empty() && !(columns.empty() && columns.id.empty());
  });
  std::vector<PairRow> rows;
  if (header) {
    rows = rows_under(file, *header, kind, bad);
  } else if (file.frame() != nullptr || !trim(file.peek(1024)).empty()) {
    rows = bare_rows(file, kind, round, reader.index(), bad);
  }
  const std::size_t bids = round.bids.size();
  const std::size_t conflicts = round.declared.size();
  for (const PairRow& row : rows) {
    try {
      reader.add(row);
    } catch (const InputError& error) {
      bad.add(path, row.line, error.what());
    }
  }
  reader.finish();
  reporter.note(fmt::format(
      "{}: {}{}", path.string(),
      kind == PairFile::bids ? counted(std::ssize(round.bids) - static_cast<Index>(bids), "bid") + " and "
                             : "",
      counted(std::ssize(round.declared) - static_cast<Index>(conflicts), "new conflict")));
  file.report_losses(reporter);
  bad.report(reporter);
}

void add_own_declarations(Reporter& reporter, Round& round) {
  RoundIndex index(round);
  std::vector<std::string> strangers;
  for (int place = 0; const Paper& paper : round.papers) {
    for (const std::string& entry : paper.entry.conflicts) {
      NotedNames parts = part_notes(entry);
      parts.emails.push_back(std::move(parts.names));
      for (const std::string& key : parts.emails) {
        const std::vector<int> members = index.members({&key, 1});
        if (members.empty() && key.find('@') != std::string::npos) strangers.push_back(key);
        for (const int member : members) round.declared.emplace_back(place, member);
      }
    }
    ++place;
  }
  sort_distinct(round.declared);
  sort_distinct(strangers);
  if (strangers.empty()) return;
  const auto unknown = std::ranges::find(round.members, "", &Member::email);
  if (unknown != round.members.end()) {
    throw InputError(
        fmt::format("the submissions declare conflicts with {}, who may be members such as '{}'; give every "
                    "member's e-mail address",
                    some_of(strangers), excerpt(unknown->label)));
  }
  reporter.note_count(std::ssize(strangers),
                      "people with declared conflicts are not on this committee: " + some_of(strangers));
}

}  // namespace carl
