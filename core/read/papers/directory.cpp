#include "core/read/papers/directory.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "core/io/strings.h"
#include "core/read/identity/identities.h"
#include "sampler/renumbering.h"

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

}  // namespace

/// The evidence on some papers, with that part of the model which bears on them.
class Directory::Gathering {
 public:
  explicit Gathering(const Directory& directory)
      : directory_(directory),
        known_(directory.known_),
        type_(directory.type_),
        places_(directory.namings_.size(), -1) {
    evidence_.spelling_of = spelling_for(type_);
    evidence_.exact = directory.exact_;
  }

  void add_paper(std::span<const Record> records, const DistinctPaper& paper) {
    const auto list_of = [&](int record) -> auto& { return records[record].*directory_.list_; };
    const int fullest = std::ranges::max(paper.records, {}, [&](int record) {
      const auto is_aliased = [&](int number) { return directory_[number].source == kAliasedIds; };
      return std::pair(list_of(record).size(), std::ranges::count_if(list_of(record), is_aliased));
    });
    std::vector<int> list = places_of(list_of(fullest));
    for (const int record : paper.records) {
      if (record != fullest) align(places_of(list_of(record)), list);
    }
    if (paper.known != kNoRow && is_known_as(records[fullest], paper.known))
      align(known_list(paper.known), list);
    for (const int naming : list) ++uses_[naming];
    evidence_.papers.add(list);
  }

  Nodes finish() && {
    const Index papers = evidence_.papers.size();
    if (known_ != nullptr) add_candidates();
    const std::vector<int> roots = find_identities(evidence_);
    std::vector<int> all(roots.size());
    std::iota(all.begin(), all.end(), 0);
    const Ragged<int> members =
        grouped(std::ssize(all), all, [&](int naming) { return roots[naming]; }, std::identity());

    Nodes result;
    Renumbering<int> rows;
    for (Index paper = 0; paper < papers; ++paper) {
      std::string& byline = result.bylines.emplace_back();
      for (const int naming : evidence_.papers[paper]) {
        result.of_paper.values.push_back(Row{rows.number(roots[naming])});
        (byline += byline.empty() ? "" : "\t") += at(naming).name.empty() ? at(naming).id : at(naming).name;
      }
      result.of_paper.end_list();
    }
    for (const int root : rows.ids()) add_node(members[root], result.nodes);
    part_namesakes(members, rows.ids(), result.nodes);

    result.nodes.namings.resize(rows.ids().size());
    for (Row row{}; row < std::ssize(rows.ids()); ++row) {
      std::vector<Named> namings;
      for (const int naming : members[rows.ids()[row]]) {
        if (evidence_.known[naming] == kNoRow) namings.push_back(at(naming));
      }
      set_namings(result.nodes, row, std::move(namings));
    }
    result.nodes.complete_columns();
    return result;
  }

 private:
  [[nodiscard]] const Named& at(int naming) const { return *evidence_.namings[naming]; }

  int add(const Named& named, Row known) {
    evidence_.namings.push_back(&named);
    evidence_.known.push_back(known);
    uses_.push_back(0);
    return static_cast<int>(uses_.size()) - 1;
  }

  std::vector<int> places_of(std::span<const int> list) {
    std::vector numbers(list.begin(), list.end());
    for (int& number : numbers)
      number = places_[number] < 0 ? places_[number] = add(directory_[number], kNoRow) : places_[number];
    return numbers;
  }

  /// Adds one of the model's nodes, and returns the naming that has its id and name.
  int known_node(Row row) {
    const auto [entry, added] = known_nodes_.try_emplace(row);
    if (!added) return entry->second;
    const NodeSet& nodes = known_->nodes(type_);
    std::vector<Named> namings = namings_of(nodes, row);
    if (std::ranges::count(namings, nodes.ids[row], &Named::id) == 0) namings.push_back({nodes.ids[row]});
    entry->second = static_cast<int>(uses_.size()) +
                    static_cast<int>(
                        std::ranges::max_element(
                            namings, {}, [&](const Named& named) { return named.name == nodes.names[row]; }) -
                        namings.begin());
    for (Named& named : namings) add(known_namings_.emplace_back(std::move(named)), row);
    return entry->second;
  }

  /// Whether a record is that paper, and does not only have its id.
  [[nodiscard]] bool is_known_as(const Record& record, Row paper) const {
    const NodeSet& papers = known_->nodes(kPaperType);
    return !is_other_work(record.title, record.doi, papers.names[paper], entry_of(papers.dois, paper));
  }

  std::vector<int> known_list(Row paper) {
    std::vector<int> list;
    for (const Row row : known_->of_paper(type_, paper)) list.push_back(known_node(row));
    return list;
  }

  /// The model's nodes that a new naming may be, and for people their papers.
  void add_candidates() {
    std::set<Row> candidates;
    for (int naming = 0, count = static_cast<int>(uses_.size()); naming < count; ++naming) {
      if (evidence_.known[naming] != kNoRow) continue;
      const Named& named = at(naming);
      const Row row = known_->find(type_, named.id);
      if (row != kNoRow) known_node(row);
      if (row != kNoRow && named.orcid.empty()) continue;
      for (const std::vector<Row>& rows :
           {known_->find_merged(type_, named.id), known_->find_merged(type_, named.orcid),
            known_->spelt_near(type_, evidence_.spelling_of(named.name))})
        candidates.insert(rows.begin(), rows.end());
    }
    std::set<Row> papers;
    for (const Row row : candidates) {
      known_node(row);
      if (type_ == kAuthorType) papers.insert(known_->papers_of(row).begin(), known_->papers_of(row).end());
    }
    for (const Row paper : papers) evidence_.papers.add(known_list(paper));
  }

  /// The higher, the more a name says. Letter case and accents count before the number of uses does.
  [[nodiscard]] auto fullness(int naming) const {
    const Named& named = at(naming);
    const bool mixed_case =
        std::ranges::any_of(named.name, [](unsigned char c) { return std::islower(c) != 0; }) &&
        std::ranges::any_of(named.name, [](unsigned char c) { return std::isupper(c) != 0; });
    return std::tuple(named.source != kAliasedIds && !named.name.empty(),
                      evidence_.spelling_of(named.name).letters().size(),
                      named.name.find_first_of("\\{;") == std::string::npos, mixed_case,
                      !is_ascii(named.name));
  }

  /// The higher, the more surely a naming finds its node.
  [[nodiscard]] auto firmness(int naming) const {
    const Named& named = at(naming);
    return std::tuple(named.source == kAliasedIds, evidence_.known[naming] != kNoRow, named.source == kOwnIds,
                      !named.source.empty(), !named.orcid.empty());
  }

  /// Pairs another record's list with the paper's, which takes the firmer naming of each pair.
  void align(const std::vector<int>& other, std::vector<int>& list) {
    constexpr std::size_t kMostPairs = 1'000'000;
    if (other == list) return;
    std::vector<Spelling> spellings;
    spellings.reserve(list.size());
    for (const int naming : list) spellings.push_back(evidence_.spelling_of(at(naming).name));
    std::vector<bool> taken(list.size());
    for (std::size_t i = 0; i < other.size(); ++i) {
      const Spelling name = evidence_.spelling_of(at(other[i]).name);
      // A model does not keep the order of a paper's authors.
      const bool in_step =
          other.size() == list.size() && (evidence_.known[other[i]] == kNoRow || type_ == kVenueType);
      const bool fits = in_step && name.compare(spellings[i]) != Likeness::differs;
      std::optional<std::size_t> place = fits ? std::optional(i) : std::nullopt;
      if (!place && other.size() * list.size() <= kMostPairs) place = closest_spelling(name, spellings);
      if (!place && in_step && (type_ == kVenueType || are_near(name, spellings[i]))) place = i;
      if (!place || taken[*place]) continue;
      taken[*place] = true;
      int& ours = list[*place];
      // A preprint's server and the journal are two venues, of which the paper keeps one. Nor do two full
      // names that differ become one person everywhere, unless one comes with an id.
      const bool is_doubtful =
          name.compare(spellings[*place]) == Likeness::differs &&
          (type_ == kVenueType || (!name.is_abbreviated() && !spellings[*place].is_abbreviated() &&
                                   at(ours).source.empty() && at(other[i]).source.empty()));
      if (!is_doubtful) evidence_.twins.emplace_back(ours, other[i]);
      const auto strength = [&](int naming) {
        return std::tuple(firmness(naming), fullness(naming), std::tie(at(naming)));
      };
      if (strength(other[i]) > strength(ours)) ours = other[i];
    }
  }

  void add_node(std::span<const int> namings, NodeSet& nodes) const {
    const Row known =
        evidence_.known[std::ranges::max(namings, {}, [&](int naming) { return evidence_.known[naming]; })];
    if (known != kNoRow)
      return nodes.add(known_->nodes(type_).ids[known], known_->nodes(type_).names[known], kNoTime);
    if (namings.size() == 1 || evidence_.exact) {
      const Named& first =
          at(std::ranges::min(namings, {}, [&](int naming) { return at(naming).name.empty(); }));
      return nodes.add(first.id, first.name, kNoTime);
    }
    // Of equals, max takes the first.
    std::vector<int> sorted(namings.begin(), namings.end());
    std::ranges::sort(sorted, {}, [&](int naming) -> auto& { return at(naming); });
    const Named& fullest = at(
        std::ranges::max(sorted, {}, [&](int naming) { return std::pair(fullness(naming), uses_[naming]); }));
    const Named& firmest = at(std::ranges::max(sorted, {}, [&](int naming) { return firmness(naming); }));
    nodes.add(firmest.source.empty() ? fullest.id : firmest.id, fullest.name, kNoTime);
  }

  /// Where two nodes would have one id, each adds its ORCID to it, or else the database that gave it.
  void part_namesakes(const Ragged<int>& members, std::span<const int> roots, NodeSet& nodes) const {
    const auto has_mark = [](const Named* named) {
      return !named->orcid.empty() || (!named->source.empty() && named->source != kOwnIds);
    };
    if (std::ranges::none_of(evidence_.namings, has_mark)) return;
    TextMap<int> bearers;
    for (const std::string& id : nodes.ids) ++bearers[id];
    for (Row row{}; row < std::ssize(roots); ++row) {
      const std::span<const int> namings = members[roots[row]];
      if (std::ranges::any_of(namings, [&](int naming) { return evidence_.known[naming] != kNoRow; }))
        continue;
      std::string& id = nodes.ids[row];
      const Named& named = at(std::ranges::max(
          namings, {}, [&](int naming) { return std::tie(at(naming).orcid, at(naming).source); }));
      if (has_mark(&named) && (bearers[id] > 1 || (known_ != nullptr && known_->find(type_, id) != kNoRow)))
        id = fmt::format("{} ({})", id, named.orcid.empty() ? named.source : named.orcid);
    }
  }

  const Directory& directory_;
  KnownNodes* known_;
  std::string_view type_;
  std::vector<int> places_;  ///< in the evidence, by the directory's numbers
  IdentityEvidence evidence_;
  std::vector<Index> uses_;
  std::deque<Named> known_namings_;
  std::map<Row, int> known_nodes_;
};

int Directory::number(Named named) {
  if (exact_) named.orcid.clear();
  const bool bare = named.source.empty() && named.orcid.empty() && named.id == named.name;
  const auto [entry, added] = numbers_.try_emplace(
      bare ? named.id : fmt::format("{}\t{}\t{}\t{}", named.id, named.name, named.source, named.orcid),
      namings_.size());
  if (added) {
    check_node_count(std::ssize(namings_) + 1);
    namings_.push_back(std::move(named));
  }
  return entry->second;
}

Directory::Nodes Directory::resolve(std::span<const Record> records,
                                    std::span<const DistinctPaper> papers) const {
  Gathering gathering(*this);
  for (const DistinctPaper& paper : papers) gathering.add_paper(records, paper);
  return std::move(gathering).finish();
}

}  // namespace carl
