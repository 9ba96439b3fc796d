#include "core/assign/pair_files.h"

#include <fmt/format.h>

#include <cmath>

#include "core/assign/pair_table.h"
#include "core/io/numbers.h"
#include "core/io/table.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

bool says_no(std::string_view cell) {
  const std::string word = fold(cell);
  return word == "0" || word == "0.0" || word == "no" || word == "false" || word == "none";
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
  PairReader(std::filesystem::path path, PairFile kind, Round& round)
      : path_(std::move(path)), kind_(kind), round_(round), index_(round), largest_(round.members.size()) {}

  RoundIndex& index() { return index_; }

  /// Throws InputError for a bad row.
  void add(const PairRow& row) {
    index_.require_paper(row.paper);
    const int paper = index_.paper(row.paper);
    if (paper == kNotInRound) {
      ++counts_.unreviewed;
      return;
    }
    const std::vector<std::string> keys = row.member.all();
    if (keys.empty()) throw InputError("the row names no reviewer");
    if (std::ranges::any_of(keys, [&](const std::string& key) { return index_.has_departed(key); }))
      return leave_unmatched(row, "this member has left");
    if (marks_conflict(row)) return add_conflict(paper, row);
    if (kind_ == PairFile::conflicts) return leave_unmatched(row, "the row says that there is no conflict");
    add_bid({paper, member_of(row)}, row);
  }

  /// Each member has a scale of their own, so that large numbers buy nothing. Returns a summary.
  std::string finish() {
    for (const auto& [pairing, number] : numbered_)
      round_.bids[pairing] = static_cast<float>(number / largest_[pairing.second]);
    std::erase_if(round_.bids, [](const auto& entry) { return entry.second == 0; });
    std::vector parts{counted(counts_.conflicts, "conflict")};
    if (kind_ == PairFile::bids) parts.insert(parts.begin(), counted(counts_.bids, "bid"));
    if (counts_.unreviewed > 0)
      parts.push_back(counted(counts_.unreviewed, "row") + " for submissions that get no reviewers");
    return some_of(parts);
  }

 private:
  bool marks_conflict(const PairRow& row) {
    constexpr double kHotCrpConflict = -100;
    if (says_conflict(row.value) || row.has_word_conflict) return true;
    if (row.mark && !row.mark->empty()) return !says_no(*row.mark);
    if (kind_ == PairFile::conflicts) {
      // HotCRP's preferences leave the mark empty where there is no conflict.
      const bool is_preference = row.mark && row.has_value_column;
      return !is_preference && !says_no(row.value);
    }
    return number_in(row) <= kHotCrpConflict;
  }

  /// 0 for a bid in words.
  double number_in(const PairRow& row) {
    if (bid_in_words(row.value)) return 0;
    if (row.value.find_first_of("0123456789") == std::string::npos)
      throw InputError(
          fmt::format("a bid must be a number, or a word such as yes, maybe, no or conflict, not '{}'",
                      excerpt(row.value)));
    return numbers_.read(number_in_bid(row.value));
  }

  int member_of(const PairRow& row) {
    const int member = index_.member(row.member);
    if (member == kNotInRound)
      throw InputError(fmt::format("no member of the committee is '{}'", excerpt(some_of(row.member.all()))));
    return member;
  }

  void add_conflict(int paper, const PairRow& row) {
    const Origin where{path_, row.line};
    const MemberKeys& keys = row.member;
    // A cell that stands alone may hold whatever a declaration does, such as a list or an institution.
    if (keys.ids.empty() && keys.others.size() == 1 && index_.members().with_key(keys.others[0]).empty()) {
      for (const std::string& entry : split_entries(keys.others[0]))
        round_.declarations.push_back({where, entry, Declaration::Kind::reviewer, row.paper});
    } else {
      round_.declared.push_back({{paper, member_of(row)}, where.text() + " says so"});
    }
    for (const auto& [column, cell] : row.unused) {
      const std::vector<int> named = index_.members().with_key(cell);
      if (is_number(plain_key(cell)) || named.empty() || named.front() == index_.member(keys)) continue;
      throw InputError(
          fmt::format("the column '{}' names a member too, '{}'; give each conflict a row, or "
                      "remove the column",
                      excerpt(column), excerpt(cell)));
    }
    ++counts_.conflicts;
  }

  void add_bid(Pairing pairing, const PairRow& row) {
    const double number = number_in(row);
    round_.bids[pairing] = bid_in_words(row.value).value_or(0);  // a later row replaces an earlier one
    numbered_.erase(pairing);
    if (number != 0) numbered_[pairing] = number;
    largest_[pairing.second] = std::max(largest_[pairing.second], std::abs(number));
    counts_.bids += number != 0 || round_.bids[pairing] != 0 ? 1 : 0;
  }

  void leave_unmatched(const PairRow& row, std::string cause) {
    round_.unmatched.push_back(
        {{path_, row.line}, row.paper + ", " + some_of(row.member.all()), std::move(cause)});
  }

  std::filesystem::path path_;
  PairFile kind_;
  Round& round_;
  RoundIndex index_;
  NumberColumn numbers_;
  std::map<Pairing, double> numbered_;
  std::vector<double> largest_;  ///< by member
  struct {
    Index bids = 0, conflicts = 0, unreviewed = 0;
  } counts_;
};

}  // namespace

void read_pair_file(const std::filesystem::path& path, PairFile kind, const Config::Data& data,
                    Reporter& reporter, Round& round) {
  TextFile file = data.open(path);
  BadRecords bad(data.skip_bad);
  PairReader reader(path, kind, round);
  const PairTable table = read_pair_table(file, kind == PairFile::bids, round, reader.index(), bad);
  for (const std::string& column : table.unused_columns)
    round.unmatched.push_back({{path, table.header_line}, column, "this column is not used"});
  for (const PairRow& row : table.rows) {
    try {
      reader.add(row);
    } catch (const InputError& error) {
      bad.add(path, row.line, error.what());
    }
  }
  reporter.note(fmt::format("{}: {}", path.string(), reader.finish()));
  file.report_losses(reporter);
  bad.report(reporter);
}

}  // namespace carl
