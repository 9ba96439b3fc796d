#include "core/read/identity/repeats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "core/io/plain_words.h"
#include "core/read/formats/fields.h"
#include "core/read/identity/disjoint_sets.h"

namespace carl {
namespace {

/// What tells a paper from another of the same title: at most one id of each source, and one DOI.
using FirmIds = std::map<std::string, std::string, std::less<>>;

bool contradict(const FirmIds& a, const FirmIds& b) {
  return a.contains(kAliasedIds) || b.contains(kAliasedIds) || std::ranges::any_of(a, [&](const auto& entry) {
           return value_or(b, entry.first, entry.second) != entry.second;
         });
}

std::string title_letters(std::string_view title) {
  return letters_of(plain_words(without_translation(title))).append(std::ranges::count(title, '+'), '+');
}

/// Either may be unknown. Databases disagree on middle names, so a short spelling only needs the other's
/// block.
bool are_strangers(const Spelling& a, const Spelling& b) {
  if (a.letters().empty() || b.letters().empty() || a.compare(b) != Likeness::differs) return false;
  return a.block() != b.block() || (!a.is_abbreviated() && !b.is_abbreviated());
}

/// The user's ids lead, then those of databases, then a file's keys. The rest only breaks ties.
auto precedence(const Record& record) {
  const int kind = record.source == kOwnIds ? 0
                   : record.has_firm_id()   ? 1
                   : !record.source.empty() ? 2
                   : !record.doi.empty()    ? 3
                                            : 4;
  return std::tuple(kind, std::string_view(record.source), std::string_view(record.id),
                    -std::ssize(record.abstract), -std::ssize(record.title),
                    std::tie(record.title, record.abstract, record.year, record.doi, record.place));
}

class Repeats {
 public:
  Repeats(std::span<const Record> records, const std::function<std::string_view(const Record&)>& first_author,
          KnownNodes* known)
      : records_(records), first_author_(first_author), known_(known), sets_(records.size()) {}

  std::vector<DistinctPaper> find(bool by_title) && {
    join_by_id();
    join_by_doi();
    const auto is_firm = [&](const Record& record) {
      return record.has_firm_id() && record.source == records_[0].source;
    };
    const bool one_source = std::ranges::all_of(records_, is_firm);
    if (by_title && !one_source) join_by_title();
    if (known_ != nullptr) {
      known_rows_.resize(records_.size(), kNoRow);
      join_by_known_papers(by_title);
    }
    std::vector<DistinctPaper> papers = gather();
    if (!one_source) settle_ids(papers);
    return papers;
  }

 private:
  [[nodiscard]] const NodeSet& known_papers() const { return known_->nodes(kPaperType); }
  [[nodiscard]] Spelling first_of(const Record& record) const {
    return Spelling::of_person(first_author_(record));
  }

  [[nodiscard]] FirmIds ids_of(const DistinctPaper& paper) const {
    FirmIds ids;
    for (const int number : paper.records) {
      const Record& record = records_[number];
      if (record.has_firm_id()) ids.emplace(record.source, record.id);
      if (!record.doi.empty()) ids.emplace(kDois, record.doi);
    }
    return ids;
  }

  [[nodiscard]] FirmIds known_ids(Row row) const {
    FirmIds ids;
    for (const Named& named : namings_of(known_papers(), row)) {
      if (!named.source.empty() && named.source != kFileKeys) ids.emplace(named.source, named.id);
    }
    if (const std::string_view doi = entry_of(known_papers().dois, row); !doi.empty())
      ids.emplace(kDois, doi);
    return ids;
  }

  [[nodiscard]] std::optional<int> known_year(Row row) const {
    const float time = known_papers().times[row];
    return std::isnan(time) ? std::nullopt : std::optional(static_cast<int>(time));
  }

  [[nodiscard]] Spelling known_first(Row row) const {
    const std::string_view byline = entry_of(known_papers().bylines, row);
    return Spelling::of_person(byline.substr(0, byline.find('\t')));
  }

  void join_by_id() {
    TextMap<int, std::string_view> first;
    for (int i = 0; i < std::ssize(records_); ++i) {
      if (records_[i].has_firm_id()) sets_.join(first.try_emplace(records_[i].id, i).first->second, i);
    }
  }

  /// The abstracts of a meeting often have the DOI of their supplement.
  [[nodiscard]] bool only_shares_doi(const Record& record, std::string_view title,
                                     const Spelling& first) const {
    const Spelling own = first_of(record);
    return !own.letters().empty() && !first.letters().empty() && own.compare(first) == Likeness::differs &&
           own.surname() != first.surname() && are_unlike(record.title, title);
  }

  void join_by_doi() {
    constexpr std::ptrdiff_t kNeighbours = 8;
    std::vector<int> order;
    for (int i = 0; i < std::ssize(records_); ++i) {
      if (!records_[i].doi.empty() && records_[i].source != kAliasedIds) order.push_back(i);
    }
    std::ranges::sort(order, {}, [&](int i) { return std::tie(records_[i].doi, records_[i].title); });
    for (auto later = order.begin(); later != order.end(); ++later) {
      const Record& record = records_[*later];
      for (const int earlier : std::span(later - std::min(kNeighbours, later - order.begin()), later)) {
        const Record& other = records_[earlier];
        if (other.doi == record.doi && !only_shares_doi(record, other.title, first_of(other)))
          sets_.join(earlier, *later);
      }
    }
  }

  std::vector<DistinctPaper> gather() {
    std::vector<DistinctPaper> papers;
    std::vector<int> places(records_.size(), -1);
    for (int i = 0; i < std::ssize(records_); ++i) {
      int& place = places[sets_.root(i)];
      if (place < 0) place = static_cast<int>(papers.size());
      DistinctPaper& paper = place < std::ssize(papers) ? papers[place] : papers.emplace_back();
      paper.records.push_back(i);
      if (!known_rows_.empty()) paper.known = std::max(paper.known, known_rows_[i]);
    }
    for (DistinctPaper& paper : papers) {
      std::ranges::sort(paper.records, {}, [&](int number) { return precedence(records_[number]); });
      paper.id = paper.known == kNoRow ? records_[paper.records.front()].id : known_papers().ids[paper.known];
    }
    return papers;
  }

  /// Where some of a title's papers cannot be one, nothing tells which of them the others are.
  void join_by_title() {
    std::vector<std::pair<std::string, int>> keys;
    for (int i = 0; i < std::ssize(records_); ++i) {
      const Record& record = records_[i];
      const std::string title = record.year && !record.authors.empty() ? title_letters(record.title) : "";
      if (!title.empty())
        keys.emplace_back(fmt::format("{} {} {}", title, *record.year, first_of(record).block()), i);
    }
    std::ranges::sort(keys);
    std::map<int, FirmIds> ids;  // by root
    for (const DistinctPaper& paper : gather()) {
      if (paper.records.size() > 1) ids[sets_.root(paper.records.front())] = ids_of(paper);
    }
    for (auto begin = keys.begin(), end = begin; begin != keys.end(); begin = end) {
      end = std::find_if(begin, keys.end(), [&](const auto& key) { return key.first != begin->first; });
      if (end - begin == 1) continue;
      std::set<int> roots;
      for (auto key = begin; key != end; ++key) roots.insert(sets_.root(key->second));
      FirmIds all;
      const auto fits = [&](int root) {
        const FirmIds own = ids.contains(root) ? ids[root] : ids_of({.records = {root}});
        const bool free = !contradict(own, all);
        all.insert(own.begin(), own.end());
        return free;
      };
      const auto letters = [&](const auto& key) { return first_of(records_[key.second]).letters().size(); };
      const Spelling fullest = first_of(records_[std::ranges::max_element(begin, end, {}, letters)->second]);
      const auto is_stranger = [&](const auto& key) {
        return are_strangers(first_of(records_[key.second]), fullest);
      };
      if (!std::ranges::all_of(roots, fits) || std::any_of(begin, end, is_stranger)) continue;
      for (const int root : roots) sets_.join(*roots.begin(), root);
      ids[*roots.begin()] = std::move(all);
    }
  }

  /// The model's one paper with this record's title, year and first author.
  Row known_by_title(const Record& record, const FirmIds& ids) {
    if (!record.year || record.authors.empty() || record.title.empty()) return kNoRow;
    const std::string title = title_letters(record.title);
    const Spelling first = first_of(record);
    std::set<Row> found;
    for (const Row author : known_->spelt_near(kAuthorType, first)) {
      for (const Row row : known_->papers_of(author)) {
        if (known_year(row) == record.year && title_letters(known_papers().names[row]) == title &&
            !are_strangers(known_first(row), first) && !contradict(ids, known_ids(row)))
          found.insert(row);
      }
    }
    return found.size() == 1 ? *found.begin() : kNoRow;
  }

  void join_by_known_papers(bool by_title) {
    std::map<Row, int> firsts;
    for (const DistinctPaper& paper : gather()) {
      const FirmIds ids = ids_of(paper);
      Row row = kNoRow;
      for (const int number : paper.records) {
        if (row == kNoRow && records_[number].has_firm_id())
          row = known_->find_any(kPaperType, records_[number].id);
      }
      if (row == kNoRow && ids.contains(kDois) && !ids.contains(kAliasedIds)) {
        row = known_->find_any(kPaperType, ids.find(kDois)->second);
        if (row != kNoRow &&
            only_shares_doi(records_[paper.records.front()], known_papers().names[row], known_first(row)))
          row = kNoRow;
      }
      for (const int number : paper.records)
        row = row == kNoRow && by_title ? known_by_title(records_[number], ids) : row;
      if (row == kNoRow) continue;
      known_rows_[paper.records.front()] = row;
      sets_.join(firsts.try_emplace(row, paper.records.front()).first->second, paper.records.front());
    }
  }

  /// For two papers that have one key or one made id.
  [[nodiscard]] bool may_be(const DistinctPaper& paper, std::string_view title, std::optional<int> year,
                            const Spelling& first, const FirmIds& ids) const {
    const Record& record = records_[paper.records.front()];
    return !are_unlike(record.title, title) && (!record.year || !year || record.year == year) &&
           !are_strangers(first_of(record), first) && !contradict(ids_of(paper), ids);
  }

  /// Keys and made ids may be anyone's. Papers that share one are one unless something tells them apart, and
  /// then all but the first get longer ids.
  void settle_ids(std::vector<DistinctPaper>& papers) {
    const auto lead = [&](const DistinctPaper* paper) -> const Record& {
      return records_[paper->records.front()];
    };
    TextMap<DistinctPaper*> holders;
    std::vector<std::pair<std::string_view, DistinctPaper*>> open;  // after their ids
    for (DistinctPaper& paper : papers) {
      if (paper.known != kNoRow || lead(&paper).has_firm_id()) {
        holders[paper.id] = &paper;
      } else {
        open.emplace_back(lead(&paper).id, &paper);
      }
    }
    const auto order = [&](const DistinctPaper* paper) {
      const Record& record = lead(paper);
      return std::tuple(record.authors.empty(), precedence(record), first_author_(record));
    };
    std::ranges::sort(open, [&](const auto& a, const auto& b) {
      return a.first != b.first ? a.first < b.first : order(a.second) < order(b.second);
    });
    const auto takes = [&](DistinctPaper& paper, const std::string& id) {
      if (DistinctPaper* holder = value_or(holders, id, nullptr)) {
        const Record& theirs = lead(holder);
        // With no author to go by, an editorial is told from another by its venue.
        const Record& ours = lead(&paper);
        const bool elsewhere = (ours.authors.empty() || theirs.authors.empty()) && !ours.venue.empty() &&
                               !theirs.venue.empty() && ours.venue != theirs.venue;
        if (elsewhere || !may_be(paper, theirs.title, theirs.year, first_of(theirs), ids_of(*holder)))
          return false;
        holder->records.insert(holder->records.end(), paper.records.begin(), paper.records.end());
        paper.records.clear();
        return true;
      }
      const Row row = known_ == nullptr ? kNoRow : known_->find(kPaperType, id);
      if (row != kNoRow &&
          !may_be(paper, known_papers().names[row], known_year(row), known_first(row), known_ids(row)))
        return false;
      paper.id = id;
      paper.known = row;
      holders[id] = &paper;
      return true;
    };
    TextMap<int> last_numbers;
    for (DistinctPaper* paper : std::views::values(open)) {
      const Record& record = lead(paper);
      if (takes(*paper, record.id)) continue;
      const std::string longer =
          record.id + '-' + id_from_title(record.source.empty() ? first_author_(record) : record.title, {});
      if (!longer.ends_with('-') && takes(*paper, longer)) continue;
      for (int& number = last_numbers[record.id];
           !takes(*paper, fmt::format("{}-{}", record.id, ++number + 1));) {
      }
    }
    std::erase_if(papers, [](const DistinctPaper& paper) { return paper.records.empty(); });
  }

  std::span<const Record> records_;
  const std::function<std::string_view(const Record&)>& first_author_;
  KnownNodes* known_;
  DisjointSets sets_;
  std::vector<Row> known_rows_;  ///< by record
};

}  // namespace

bool is_other_work(std::string_view title, std::string_view doi, std::string_view other_title,
                   std::string_view other_doi) {
  return (doi.empty() || doi != other_doi) && are_unlike(title, other_title);
}

std::vector<DistinctPaper> distinct_papers(std::span<const Record> records,
                                           const std::function<std::string_view(const Record&)>& first_author,
                                           KnownNodes* known, bool by_title) {
  return Repeats(records, first_author, known).find(by_title);
}

}  // namespace carl
