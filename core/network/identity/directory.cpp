#include "core/network/identity/directory.h"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "core/network/identity/identities.h"
#include "core/text/strings.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// For authors in the same place of one paper: Müller and Mueller, or a surname with and without its second
/// part.
bool are_near(const Spelling& a, const Spelling& b) {
  if (a.surname().empty() || b.surname().empty()) return false;
  const auto holds = [](const Spelling& name, std::string_view word) {
    return word.size() > 3 && name.letters().find(word) != std::string::npos;
  };
  return a.surname() == b.surname() ||
         (a.letters()[0] == b.letters()[0] &&
          (holds(a, b.surname()) || holds(b, a.surname()) ||
           edit_distance(a.surname(), b.surname()) <= std::ssize(a.surname()) / 4));
}

/// The evidence on the papers' authors or venues. Mentions have numbers of their own in it.
class Gathering {
 public:
  explicit Gathering(const DirectoryJob& job)
      : job_(job), of_venues_(job.type == kVenueType), places_(job.table.mentions.size(), -1) {
    evidence_.spelling_of = of_venues_ ? Spelling::of_venue : Spelling::of_person;
    evidence_.exact = job.exact;
  }

  void add_paper(const DistinctPaper& paper) {
    const int fullest = std::ranges::max(paper.records, {}, [&](int record) {
      const auto is_aliased = [&](int number) { return job_.table.mentions[number].source == kAliasedIds; };
      return std::pair(list_of(record).size(), std::ranges::count_if(list_of(record), is_aliased));
    });
    std::vector<int> list = places_of(list_of(fullest));
    for (const int record : paper.records) {
      if (record != fullest) align(record, list);
    }
    for (int place = 0; place < std::ssize(list); ++place) {
      ++uses_[list[place]];
      if (paper.records.size() > 1 && !of_venues_) pair_with(fullest, place, place, false);
    }
    evidence_.papers.add(list);
  }

  Directory finish() && {
    const Index papers = evidence_.papers.size();
    add_context();
    const std::vector<int> roots = find_identities(evidence_, job_.threads);
    std::vector<int> all(roots.size());
    std::iota(all.begin(), all.end(), 0);
    const Ragged<int> members =
        grouped(std::ssize(all), all, [&](int mention) { return roots[mention]; }, std::identity());

    Directory result;
    std::vector<Row> rows(roots.size(), kNoRow);  // by root
    std::vector<int> root_of_row;
    for (Index paper = 0; paper < papers; ++paper) {
      for (const int mention : evidence_.papers[paper]) {
        Row& row = rows[roots[mention]];
        if (row == kNoRow) {
          row = static_cast<Row>(root_of_row.size());
          root_of_row.push_back(roots[mention]);
        }
        result.of_paper.values.push_back(row);
      }
      result.of_paper.end_list();
    }
    result.bylines.resize(papers);
    parallel_each(papers, job_.threads, [&](Index paper) { result.bylines[paper] = byline_of(paper); });
    result.nodes.resize(std::ssize(root_of_row), {&NodeSet::mentions});
    result.groups.resize(root_of_row.size());
    parallel_each<Row>(std::ssize(root_of_row), job_.threads,
                       [&](Row row) { describe_node(row, members[root_of_row[row]], result); });
    part_homonyms(result.nodes);
    result.nodes.complete_columns();

    for (const RecordView& view : job_.views) {
      const std::span<const int> numbers = of_venues_ ? view.venue : view.authors;
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        const int place = places_[numbers[i]];
        const bool has_paper = view.record->paper != kNoRow && place >= 0;
        listings_of(view)[i].node = has_paper ? rows[roots[place]] : kNoRow;
      }
    }
    for (const Pairing& pairing : pairings_) {
      Row& node = pairing.listing->node;
      if (!pairing.is_doubtful || node == kNoRow) node = result.of_paper.values[pairing.entry];
    }
    return result;
  }

 private:
  /// A record's listing stands for an entry of its paper's list, whatever its spelling means elsewhere.
  struct Pairing {
    Listing* listing = nullptr;
    Index entry = 0;  ///< among the values of evidence_.papers
    bool is_doubtful = false;
  };

  [[nodiscard]] const Mention& at(int mention) const { return *evidence_.mentions[mention]; }

  [[nodiscard]] std::span<const int> list_of(int record) const {
    return of_venues_ ? job_.views[record].venue : job_.views[record].authors;
  }

  [[nodiscard]] std::vector<Listing>& listings_of(const RecordView& view) const {
    return of_venues_ ? view.record->venue : view.record->authors;
  }

  int place_of(int number) {
    if (places_[number] >= 0) return places_[number];
    evidence_.mentions.push_back(&job_.table.mentions[number]);
    evidence_.settled.push_back(job_.table.group_of(number));
    uses_.push_back(0);
    return places_[number] = static_cast<int>(uses_.size()) - 1;
  }

  std::vector<int> places_of(std::span<const int> list) {
    std::vector numbers(list.begin(), list.end());
    for (int& number : numbers) number = place_of(number);
    return numbers;
  }

  /// `place` is in the list of the paper that is being added.
  void pair_with(int record, std::size_t listing, std::size_t place, bool is_doubtful) {
    const auto entry = static_cast<Index>(evidence_.papers.values.size() + place);
    pairings_.push_back({&listings_of(job_.views[record])[listing], entry, is_doubtful});
  }

  void add_context() {
    for (int number = 0; number < std::ssize(job_.table.groups); ++number) {
      if (job_.table.groups[number] >= 0) place_of(number);
    }
    for (Index team = 0; job_.teams != nullptr && team < job_.teams->size(); ++team)
      evidence_.papers.add(places_of((*job_.teams)[team]));
  }

  /// The higher, the more a name says. Letter case and accents count before the number of uses does.
  [[nodiscard]] auto fullness(int mention) const {
    const Mention& named = at(mention);
    const bool mixed_case =
        std::ranges::any_of(named.name, [](unsigned char c) { return std::islower(c) != 0; }) &&
        std::ranges::any_of(named.name, [](unsigned char c) { return std::isupper(c) != 0; });
    const Spelling spelling = evidence_.spelling_of(named.name);
    const bool parts_initials = spelling.is_abbreviated() && spelling.has_middle_name();  // "J. A.", not "JA"
    return std::tuple(named.source != kAliasedIds && !named.name.empty(), spelling.letters().size(),
                      parts_initials, named.name.find_first_of("\\{;") == std::string::npos, mixed_case,
                      !is_ascii(named.name));
  }

  /// The higher, the more surely a mention finds its node.
  [[nodiscard]] auto firmness(int mention) const {
    const Mention& named = at(mention);
    return std::tuple(named.source == kAliasedIds, evidence_.settled[mention] >= 0, named.source == kOwnIds,
                      !named.source.empty(), !named.orcid.empty());
  }

  /// Which of the paper's `spellings` a name is, that stands at `place` in another list of `count` names.
  [[nodiscard]] std::optional<std::size_t> place_for(const Spelling& name, std::size_t place,
                                                     std::size_t count,
                                                     const std::vector<Spelling>& spellings) const {
    constexpr std::size_t kMostPairs = 1'000'000;
    const bool in_step = count == spellings.size();
    if (in_step && name.compare(spellings[place]) != Likeness::differs) return place;
    if (count * spellings.size() <= kMostPairs) {
      if (const std::optional<std::size_t> closest = closest_spelling(name, spellings)) return closest;
    }
    if (in_step && (of_venues_ || are_near(name, spellings[place]))) return place;
    return {};
  }

  /// Pairs another record's list with the paper's, which takes the firmer mention of each pair.
  void align(int record, std::vector<int>& list) {
    const std::vector<int> other = places_of(list_of(record));
    if (other == list) {
      for (std::size_t i = 0; i < list.size(); ++i) pair_with(record, i, i, false);
      return;
    }
    std::vector<Spelling> spellings;
    spellings.reserve(list.size());
    for (const int mention : list) spellings.push_back(evidence_.spelling_of(at(mention).name));
    std::vector<bool> taken(list.size());
    for (std::size_t i = 0; i < other.size(); ++i) {
      const Spelling name = evidence_.spelling_of(at(other[i]).name);
      const std::optional<std::size_t> place = place_for(name, i, other.size(), spellings);
      if (!place || taken[*place]) continue;
      taken[*place] = true;
      int& ours = list[*place];
      // A preprint's server and the journal are two venues, of which the paper keeps one. Nor do two full
      // names that differ become one person everywhere, unless one comes with an id.
      const bool are_bare_full_names = !name.is_abbreviated() && !spellings[*place].is_abbreviated() &&
                                       at(ours).source.empty() && at(other[i]).source.empty();
      const bool is_doubtful =
          name.compare(spellings[*place]) == Likeness::differs && (of_venues_ || are_bare_full_names);
      if (!is_doubtful) evidence_.twins.emplace_back(ours, other[i]);
      if (!of_venues_) pair_with(record, i, *place, is_doubtful);
      const auto strength = [&](int mention) {
        return std::tuple(firmness(mention), fullness(mention), std::tie(at(mention)));
      };
      if (strength(other[i]) > strength(ours)) ours = other[i];
    }
  }

  /// A person's commonest spelling, among those with a given name if there are any.
  [[nodiscard]] const std::string& commonest_name(std::span<const int> sorted) const {
    std::map<std::string, Index> uses_of_letters;
    for (const int mention : sorted)
      uses_of_letters[Spelling::of_person(at(mention).name).letters()] += uses_[mention];
    const auto rank = [&](int mention) {
      const Spelling spelling = Spelling::of_person(at(mention).name);
      return std::tuple(std::get<0>(fullness(mention)), !spelling.is_abbreviated(),
                        uses_of_letters[spelling.letters()], fullness(mention), uses_[mention]);
    };
    return at(std::ranges::max(sorted, {}, rank)).name;
  }

  [[nodiscard]] std::string byline_of(Index paper) const {
    std::string byline;
    for (const int mention : evidence_.papers[paper]) {
      if (!byline.empty()) byline += '\t';
      byline += at(mention).name.empty() ? at(mention).id : at(mention).name;
    }
    return byline;
  }

  void describe_node(Row row, std::span<const int> mentions, Directory& directory) const {
    NodeSet& nodes = directory.nodes;
    // Of equals, max takes the first.
    std::vector<int> sorted(mentions.begin(), mentions.end());
    std::ranges::sort(sorted, {}, [&](int mention) -> auto& { return at(mention); });
    if (sorted.size() == 1) {
      nodes.ids[row] = at(sorted.front()).id;
      nodes.names[row] = at(sorted.front()).name;
    } else {
      const Mention& fullest = at(std::ranges::max(
          sorted, {}, [&](int mention) { return std::pair(fullness(mention), uses_[mention]); }));
      const Mention& firmest =
          at(std::ranges::max(sorted, {}, [&](int mention) { return firmness(mention); }));
      nodes.ids[row] = firmest.source.empty() ? fullest.id : firmest.id;
      nodes.names[row] = of_venues_ ? fullest.name : commonest_name(sorted);
    }
    std::vector<Mention> all;
    int group = -1;
    for (const int mention : sorted) {
      all.push_back(at(mention));
      group = std::max(group, evidence_.settled[mention]);
    }
    directory.groups[row] = group;
    set_mentions(nodes, row, std::move(all));
  }

  /// Gives marks to the nodes that would have one id.
  static void part_homonyms(NodeSet& nodes) {
    if (std::ranges::all_of(nodes.mentions, &std::string::empty)) return;
    TextMap<int> bearers;
    for (const std::string& id : nodes.ids) ++bearers[id];
    for (Row row{}; row < std::ssize(nodes.ids); ++row) {
      if (bearers[nodes.ids[row]] == 1) continue;
      const std::string marked = marked_id(nodes.ids[row], mentions_of(nodes, row));
      if (!marked.empty()) set_id(nodes, row, marked);
    }
  }

  const DirectoryJob& job_;
  bool of_venues_;
  std::vector<int> places_;  ///< in the evidence, by the table's numbers
  IdentityEvidence evidence_;
  std::vector<Index> uses_;
  std::vector<Pairing> pairings_;
};

}  // namespace

Directory make_directory(const DirectoryJob& job, std::span<const DistinctPaper> papers) {
  Gathering gathering(job);
  for (const DistinctPaper& paper : papers) gathering.add_paper(paper);
  return std::move(gathering).finish();
}

std::string marked_id(std::string_view id, std::span<const Mention> mentions) {
  const Mention& best = *std::ranges::max_element(
      mentions, {}, [](const Mention& one) { return std::tie(one.orcid, one.source); });
  if (!best.orcid.empty()) return fmt::format("{} ({})", id, best.orcid);
  return best.source.empty() || best.source == kOwnIds ? "" : fmt::format("{} ({})", id, best.source);
}

}  // namespace carl
