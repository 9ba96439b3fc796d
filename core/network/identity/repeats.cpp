#include "core/network/identity/repeats.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/network/identity/disjoint_sets.h"
#include "core/network/identity/same_paper.h"
#include "core/read/formats/fields.h"

namespace carl {
namespace {

/// The user's ids lead, then those of databases, then a file's keys. The rest only breaks ties.
auto precedence(const RecordView& view) {
  const Record& record = *view.record;
  int kind = record.doi.empty() ? 4 : 3;
  if (!view.source.empty()) kind = 2;
  if (view.has_firm_id()) kind = view.source == kOwnIds ? 0 : 1;
  return std::tuple(kind, view.source, view.id, -std::ssize(record.abstract), -std::ssize(record.title),
                    std::tie(record.title, record.abstract, record.year, record.doi, record.place));
}

class Repeats {
 public:
  Repeats(const Records& records, std::span<const RecordView> views)
      : records_(records), views_(views), sets_(views.size()), has_common_title_(views.size()) {
    for (const RecordView& view : views) settled_.push_back(view.record->settled);
  }

  std::vector<DistinctPaper> find(bool by_title) && {
    join_by_id();
    join_by_doi();
    const bool one_source = std::ranges::all_of(views_, [&](const RecordView& view) {
      return view.has_firm_id() && view.source == views_[0].source;
    });
    if (by_title && !one_source) join_by_title();
    std::vector<DistinctPaper> papers = gather();
    if (!one_source) settle_ids(papers);
    return papers;
  }

 private:
  using Numbers = std::vector<int>;

  [[nodiscard]] const Record& at(int number) const { return *views_[number].record; }

  [[nodiscard]] std::string_view first_name(int number) const {
    const std::span<const int> authors = views_[number].authors;
    return authors.empty() ? std::string_view() : records_.authors.mentions[authors.front()].name;
  }

  [[nodiscard]] Spelling first_author(int number) const { return Spelling::of_person(first_name(number)); }

  [[nodiscard]] Imprint imprint(int number) const {
    const std::span<const int> venue = views_[number].venue;
    return {venue.empty() ? nullptr : &records_.venues.mentions[venue.front()], at(number).place,
            at(number).abstract};
  }

  /// An order of all records that does not depend on their numbers.
  [[nodiscard]] bool precedes(int a, int b) const {
    if (const auto order = precedence(views_[a]) <=> precedence(views_[b]); order != 0) return order < 0;
    const auto compare = [&](std::span<const int> RecordView::* list, const MentionTable& table) {
      const std::span<const int> ours = views_[a].*list;
      const std::span<const int> theirs = views_[b].*list;
      return std::lexicographical_compare_three_way(
          ours.begin(), ours.end(), theirs.begin(), theirs.end(),
          [&](int x, int y) { return table.mentions[x] <=> table.mentions[y]; });
    };
    const auto by_authors = compare(&RecordView::authors, records_.authors);
    return by_authors != 0 ? by_authors < 0 : compare(&RecordView::venue, records_.venues) < 0;
  }

  [[nodiscard]] FirmIds ids_of(std::span<const int> numbers) const {
    FirmIds ids;
    for (const int number : numbers) {
      const RecordView& view = views_[number];
      if (view.has_firm_id()) ids.emplace(view.source, view.id);
      if (!at(number).doi.empty()) ids.emplace(kDois, at(number).doi);
      for (const Mention& other : at(number).other_ids) {
        if (is_firm(other.source)) ids.emplace(other.source, other.id);
      }
    }
    return ids;
  }

  /// The first one's root becomes that of both.
  void join(int a, int b) {
    const bool settled = settled_[sets_.root(a)];
    const bool other_settled = settled_[sets_.root(b)];
    const bool is_aliased = views_[a].source == kAliasedIds || views_[b].source == kAliasedIds;
    if (settled && other_settled && !is_aliased) return;
    sets_.join(a, b);
    settled_[sets_.root(a)] = settled || other_settled;
  }

  void join_by_id() {
    TextMap<int, std::string_view> first;
    for (int i = 0; i < std::ssize(views_); ++i) {
      if (views_[i].has_firm_id()) join(first.try_emplace(views_[i].id, i).first->second, i);
    }
    for (int i = 0; i < std::ssize(views_); ++i) {
      for (const Mention& other : at(i).other_ids) {
        if (is_firm(other.source) && other.source != kDois)
          join(first.try_emplace(other.id, i).first->second, i);
      }
    }
  }

  void join_by_doi() {
    constexpr std::ptrdiff_t kNeighbours = 8;
    Numbers order;
    for (int i = 0; i < std::ssize(views_); ++i) {
      if (!at(i).doi.empty() && views_[i].source != kAliasedIds) order.push_back(i);
    }
    std::ranges::sort(order, [&](int a, int b) {
      const auto by_text = std::tie(at(a).doi, at(a).title) <=> std::tie(at(b).doi, at(b).title);
      return by_text != 0 ? by_text < 0 : precedes(a, b);
    });
    for (auto later = order.begin(); later != order.end(); ++later) {
      const Record& record = at(*later);
      for (const int earlier : std::span(later - std::min(kNeighbours, later - order.begin()), later)) {
        if (at(earlier).doi != record.doi) continue;
        if (!only_share_doi(record.title, first_author(*later), at(earlier).title, first_author(earlier)))
          join(earlier, *later);
      }
    }
  }

  std::vector<DistinctPaper> gather() {
    std::vector<DistinctPaper> papers;
    Numbers places(views_.size(), -1);
    for (int i = 0; i < std::ssize(views_); ++i) {
      int& place = places[sets_.root(i)];
      if (place < 0) {
        place = static_cast<int>(papers.size());
        papers.emplace_back();
      }
      papers[place].records.push_back(i);
    }
    for (DistinctPaper& paper : papers) {
      std::ranges::sort(paper.records, [&](int a, int b) { return precedes(a, b); });
      paper.id = views_[paper.records.front()].id;
    }
    return papers;
  }

  /// Parts the records of one title by where they were printed. One that could lie in several places is put
  /// in none of them.
  [[nodiscard]] std::vector<Numbers> by_imprint(Numbers numbers) const {
    constexpr std::size_t kMostCompared = 32;
    const auto key_of = [&](int number) {
      const Imprint own = imprint(number);
      return std::pair(own.venue != nullptr ? std::string_view(own.venue->id) : "", own.place);
    };
    std::ranges::sort(numbers, [&](int a, int b) {
      return key_of(a) != key_of(b) ? key_of(a) > key_of(b) : precedes(a, b);
    });
    std::vector<Numbers> parts;
    std::size_t part = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const auto is_near = [&](const Numbers& some) {
        return !lie_apart(imprint(numbers[i]), imprint(some.front()));
      };
      if (i == 0 || key_of(numbers[i]) != key_of(numbers[i - 1])) {
        const bool has_one = parts.size() <= kMostCompared && std::ranges::count_if(parts, is_near) == 1;
        part = has_one ? std::ranges::find_if(parts, is_near) - parts.begin() : parts.size();
      }
      if (part == parts.size()) parts.emplace_back();
      parts[part].push_back(numbers[i]);
    }
    return parts;
  }

  /// Where some of them cannot be one paper, nothing tells which of those the others are.
  void join_if_all_fit(const Numbers& numbers, std::map<int, FirmIds>& ids_by_root) {
    std::set<int> roots;
    for (const int number : numbers) roots.insert(sets_.root(number));
    if (roots.size() == 1) return;
    FirmIds all;
    for (const int root : roots) {
      const FirmIds own = ids_by_root.contains(root) ? ids_by_root[root] : ids_of({&root, 1});
      if (contradict(own, all)) return;
      all.insert(own.begin(), own.end());
    }
    const Spelling fullest = first_author(std::ranges::max(numbers, {}, [&](int number) {
      return std::pair(first_author(number).letters().size(), first_name(number));
    }));
    const auto is_stranger = [&](int number) { return are_strangers(first_author(number), fullest); };
    if (std::ranges::any_of(numbers, is_stranger)) return;
    if (std::ranges::count_if(roots, [&](int root) { return settled_[root]; }) > 1) return;
    for (const int root : roots) join(*roots.begin(), root);
    ids_by_root[*roots.begin()] = std::move(all);
  }

  void join_by_title() {
    // A preprint and its article lie in two places. A title in more is one that many papers have.
    constexpr std::size_t kMostPlaces = 2;
    std::vector<std::pair<std::string, int>> keys;
    for (int i = 0; i < std::ssize(views_); ++i) {
      const Record& record = at(i);
      if (!record.year || record.authors.empty()) continue;
      if (const std::string title = title_letters(record.title); !title.empty())
        keys.emplace_back(fmt::format("{} {} {}", title, *record.year, first_author(i).block()), i);
    }
    std::ranges::sort(keys);
    std::map<int, FirmIds> ids_by_root;
    for (const DistinctPaper& paper : gather()) {
      if (paper.records.size() > 1) ids_by_root[sets_.root(paper.records.front())] = ids_of(paper.records);
    }
    for (auto begin = keys.begin(), end = begin; begin != keys.end(); begin = end) {
      end = std::find_if(begin, keys.end(), [&](const auto& key) { return key.first != begin->first; });
      if (end - begin == 1) continue;
      const auto same_title = std::span(begin, end) | std::views::values;
      const Numbers numbers(same_title.begin(), same_title.end());
      std::vector<Numbers> parts = by_imprint(numbers);
      const auto is_short = [&](int number) { return is_short_title(at(number).title); };
      const bool is_common = parts.size() > kMostPlaces || std::ranges::all_of(numbers, is_short);
      for (const int number : numbers) has_common_title_[number] = is_common;
      if (!is_common) parts = {numbers};
      for (const Numbers& part : parts) join_if_all_fit(part, ids_by_root);
    }
  }

  /// For two papers that have one key or one made id.
  [[nodiscard]] bool may_be_one(const DistinctPaper& paper, const DistinctPaper& other) const {
    const int ours = paper.records.front();
    const int theirs = other.records.front();
    const auto needs_imprint = [&](int number) {
      return at(number).authors.empty() || has_common_title_[number] || is_short_title(at(number).title);
    };
    if ((needs_imprint(ours) || needs_imprint(theirs)) && lie_apart(imprint(ours), imprint(theirs)))
      return false;
    if (at(ours).year && at(theirs).year && at(ours).year != at(theirs).year) return false;
    return !(is_settled(paper) && is_settled(other)) && !are_unlike(at(ours).title, at(theirs).title) &&
           !are_strangers(first_author(ours), first_author(theirs)) &&
           !contradict(ids_of(paper.records), ids_of(other.records));
  }

  [[nodiscard]] bool is_settled(const DistinctPaper& paper) const {
    return std::ranges::any_of(paper.records, [&](int number) { return at(number).settled; });
  }

  /// Keys and made ids may be anyone's. Papers that share one are one unless something tells them apart, and
  /// then all but the first get longer ids.
  void settle_ids(std::vector<DistinctPaper>& papers) const {
    TextMap<DistinctPaper*> holders;
    std::vector<DistinctPaper*> open;
    for (DistinctPaper& paper : papers) {
      if (views_[paper.records.front()].has_firm_id()) {
        holders[paper.id] = &paper;
      } else {
        open.push_back(&paper);
      }
    }
    std::ranges::sort(open, [&](const DistinctPaper* a, const DistinctPaper* b) {
      const auto key_of = [&](const DistinctPaper* paper) {
        return std::tuple(!is_settled(*paper), std::string_view(paper->id),
                          at(paper->records.front()).authors.empty());
      };
      const auto order = key_of(a) <=> key_of(b);
      return order != 0 ? order < 0 : precedes(a->records.front(), b->records.front());
    });
    const auto takes = [&](DistinctPaper& paper, const std::string& id) {
      DistinctPaper* holder = holders.try_emplace(id, &paper).first->second;
      if (holder == &paper) {
        paper.id = id;
        return true;
      }
      if (!may_be_one(paper, *holder)) return false;
      holder->records.insert(holder->records.end(), paper.records.begin(), paper.records.end());
      paper.records.clear();
      return true;
    };
    TextMap<int> last_numbers;
    for (DistinctPaper* paper : open) {
      const int lead = paper->records.front();
      const std::string id = paper->id;
      const auto takes_with = [&](std::string_view more) {
        const std::string words = id_from_title(more, {});
        return !words.empty() && takes(*paper, fmt::format("{}-{}", id, words));
      };
      if (takes(*paper, id)) continue;
      if (takes_with(views_[lead].source.empty() ? first_name(lead) : at(lead).title)) continue;
      if (const Mention* venue = imprint(lead).venue; venue != nullptr && takes_with(venue->name)) continue;
      int& number = last_numbers.try_emplace(id, 1).first.value();
      while (!takes_with(std::to_string(++number))) {
      }
    }
    std::erase_if(papers, [](const DistinctPaper& paper) { return paper.records.empty(); });
  }

  const Records& records_;
  std::span<const RecordView> views_;
  DisjointSets sets_;
  std::vector<bool> settled_;           ///< by root
  std::vector<bool> has_common_title_;  ///< by record
};

}  // namespace

std::vector<DistinctPaper> distinct_papers(const Records& records, std::span<const RecordView> views,
                                           bool by_title) {
  return Repeats(records, views).find(by_title);
}

}  // namespace carl
