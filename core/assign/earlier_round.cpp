#include "core/assign/earlier_round.h"

#include <fmt/format.h>

#include <set>

#include "core/assign/changes.h"
#include "core/assign/pair_table.h"
#include "core/io/table.h"
#include "core/io/word_list.h"
#include "core/read/formats/fields.h"
#include "encoder/tokeniser.h"

namespace carl {
namespace {

using Issued = EarlierPair::Issued;

/// HotCRP's words for a member's review.
constexpr std::string_view kReviewActions =
    " primary primaryreview pri secondary secondaryreview sec optional optionalreview pcreview review ";

/// Without the apostrophe that keeps a spreadsheet from reading a cell as a formula.
std::string unguarded(const std::string& cell) {
  return cell.size() > 1 && cell[0] == '\'' && safe_csv_cell(cell.substr(1, 1)) != cell.substr(1, 1)
             ? cell.substr(1)
             : cell;
}

std::string cell_under(const PairRow& row, std::string_view column) {
  const auto found =
      std::ranges::find_if(row.unused, [&](const auto& cell) { return same_name(cell.first, column); });
  return found == row.unused.end() ? "" : found->second;
}

bool says_declined(const PairRow& row) {
  return std::ranges::any_of(row.unused, [](const auto& cell) {
    return !same_name(cell.first, "reason") && is_listed(fold(cell.second), " declined decline refused ");
  });
}

/// CARL's own rows have scores, and those that HotCRP exports have actions.
Issued issued_by_its_look(const PairRow& row) {
  if (!row.value.empty() || !cell_under(row, "action").empty()) return Issued::yes;
  return row.has_value_column ? Issued::no : Issued::perhaps;
}

class EarlierReader {
 public:
  EarlierReader(const Config::Data& data, Reporter& reporter, Round& round)
      : data_(data), reporter_(reporter), round_(round), index_(round) {}

  /// What the earlier run wrote. Each of its pairs counts as declined until the chair's file shows it.
  void read_record(const std::filesystem::path& path) {
    has_record_ = true;
    each_row(path, [&](const PairRow& row) {
      const std::string change = cell_under(row, "change");
      const std::string cause = cell_under(row, "cause");
      const bool was_assigned =
          change == name_of(PairChange::Kind::kept) || change == name_of(PairChange::Kind::added);
      if (!was_assigned && !is_remembered(cause)) return;
      EarlierPair pair = pair_of(row, Likeness::same);
      recorded_labels_.insert(row.member.others.begin(), row.member.others.end());
      pair.issued = was_assigned || cause == kPaperFinished ? Issued::yes : Issued::no;
      pair.is_declined = was_assigned || cause == kDeclined;
      const bool has_returned = pair.pairing.first != kNotInRound && pair.pairing.second != kNotInRound;
      if (!has_returned || (cause != kPaperLeft && cause != kMemberLeft)) enter(std::move(pair));
    });
  }

  void read_pairs(const std::filesystem::path& path) {
    bool is_empty = true;
    each_row(path, [&](const PairRow& row) {
      is_empty = false;
      const std::string action = fold(cell_under(row, "action"));
      if (action.empty() || is_listed(action, kReviewActions)) return add_pair(row);
      if (!action.starts_with("clear") && action != "none")
        round_.unmatched.push_back(
            {{path, row.line}, row.paper + ", " + action, "this is no review by a member"});
    });
    if (is_empty) throw error_at(path, 1, "the file has no pair to keep; to start afresh, leave out --keep");
  }

  std::vector<EarlierPair> take() && { return std::move(pairs_); }

 private:
  void add_pair(const PairRow& row) {
    // Only a row that was typed may spell a name loosely. In another, a like name is someone else's.
    const Issued issued = issued_by_its_look(row);
    EarlierPair pair = pair_of(row, issued == Issued::no ? Likeness::fits : Likeness::same);
    check_name(row, pair.pairing.second);
    pair.issued = has_record_ || row.has_word_conflict ? Issued::no : issued;
    EarlierPair& entered = enter(std::move(pair));
    entered.is_declined = row.has_word_conflict || says_declined(row);
    if (entered.issued != Issued::no || entered.is_declined) return;
    index_.require_paper(row.paper);
    if (entered.pairing.second == kNotInRound)
      throw InputError(fmt::format("no member of the committee is '{}'", excerpt(entered.reviewer)));
  }

  /// A name that was overwritten must not lose to the address beside it.
  void check_name(const PairRow& row, int member) {
    if (!has_record_ || member == kNotInRound || row.member.others.empty()) return;
    const std::string& name = row.member.others.back();
    const bool fits = recorded_labels_.contains(name) || !index_.members().with_key(name).empty() ||
                      std::ranges::count(index_.members().named(name), member) > 0;
    if (fits) return;
    throw InputError(
        fmt::format("'{}' is not the member who has the address beside it; delete the row, and add another",
                    excerpt(name)));
  }

  /// No row is skipped, since the pair would then be lost.
  void each_row(const std::filesystem::path& path, const std::function<void(const PairRow&)>& visit) {
    TextFile file = data_.open(path);
    BadRecords bad(false);
    for (const PairRow& row : read_pair_table(file, false, round_, index_, bad).rows) {
      try {
        visit(row);
      } catch (const InputError& error) {
        throw error_at(path, row.line, error.what());
      }
    }
    file.report_losses(reporter_);
  }

  EarlierPair pair_of(const PairRow& row, Likeness least) {
    const std::vector<std::string> keys = row.member.all();
    if (keys.empty() || row.paper.empty()) throw InputError("the row needs both a submission and a reviewer");
    const Pairing pairing{index_.paper(row.paper), index_.member(row.member, least)};
    const std::string& label = row.member.others.empty() ? keys.front() : row.member.others.back();
    const bool is_address = label.find('@') != std::string::npos && label.find(' ') == std::string::npos;
    EarlierPair pair{unguarded(row.paper), unguarded(label),
                     row.email.empty() && is_address ? label : row.email, pairing};
    if (pairing.first != kNotInRound) pair.paper_id = round_.papers[pairing.first].id;
    if (pairing.second != kNotInRound) {
      pair.reviewer = round_.members[pairing.second].label;
      if (pair.email.empty()) pair.email = round_.members[pairing.second].email;
    }
    return pair;
  }

  /// Returns the entry that the pair already has, if any.
  EarlierPair& enter(EarlierPair pair) {
    const auto [entry, is_new] = places_.try_emplace({pair.paper_id, pair.reviewer}, pairs_.size());
    if (is_new) pairs_.push_back(std::move(pair));
    return pairs_[entry->second];
  }

  const Config::Data& data_;
  Reporter& reporter_;
  Round& round_;
  RoundIndex index_;
  bool has_record_ = false;
  std::set<std::string> recorded_labels_;
  std::vector<EarlierPair> pairs_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

}  // namespace

void read_earlier_round(const std::filesystem::path& path, const Config::Data& data, Reporter& reporter,
                        Round& round) {
  EarlierReader reader(data, reporter, round);
  const std::filesystem::path record = path.parent_path() / kChangesFile;
  if (path.filename() == kAssignmentFile && std::filesystem::exists(record)) {
    reader.read_record(record);
  } else {
    reporter.note(
        fmt::format("{} is not the {} of a folder of results, so a row that was deleted from it cannot "
                    "be seen. State each refusal with --conflicts",
                    path.string(), kAssignmentFile));
  }
  reader.read_pairs(path);
  std::map<std::string, std::string> departed;
  for (const EarlierPair& pair : round.earlier.emplace(std::move(reader).take())) {
    if (pair.pairing.first == kNotInRound) round.unreviewed.try_emplace(pair.paper_id, Unreviewed::withdrawn);
    if (pair.pairing.second == kNotInRound) departed[pair.reviewer] = pair.email;
    if (pair.is_declined && pair.pairing.first != kNotInRound && pair.pairing.second != kNotInRound)
      round.declared.push_back({pair.pairing, std::string(kDeclined)});
  }
  for (const auto& [label, email] : departed) round.departed.push_back({.label = label, .email = email});
}

}  // namespace carl
