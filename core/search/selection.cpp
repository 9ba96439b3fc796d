#include "core/search/selection.h"

#include <fmt/format.h>

#include <set>

#include "core/model/node_facts.h"
#include "core/text/strings.h"

namespace carl {
namespace {

std::string orcid_of(const NodeSet& authors, Row row) {
  return std::ranges::max(mentions_of(authors, row), {}, &Mention::orcid).orcid;
}

bool share_a_link(const Arc& arc, Row first, Row second) {
  return std::ranges::any_of(arc.links[first], [&](const Link& link) {
    return std::ranges::count(arc.links[second], link.to, &Link::to) > 0;
  });
}

/// By the method of Adams, each list gets its first result before any gets a second. Null if none has a row
/// left.
const RankedList* next_in_turn(std::span<const RankedList> lists, std::span<const Index> taken,
                               std::span<const Index> read) {
  std::optional<std::size_t> best;
  const auto claim = [&](std::size_t i) {
    return std::pair(-static_cast<double>(taken[i]) / lists[i].share, lists[i].share);
  };
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (read[i] < std::ssize(lists[i].rows) && (!best || claim(i) > claim(*best))) best = i;
  }
  return best ? &lists[*best] : nullptr;
}

}  // namespace

Selection::Selection(const ModelIndex& index, const Query& query, const FeatureSchema& schema, Index k)
    : index_(index),
      schema_(schema),
      k_(k),
      limits_sources_(schema.to_documents && index.model().has_text(schema.kind.from) &&
                      !index.is_document(schema.kind.to) && !index.is_hub(schema.kind.to) &&
                      index.model().types.name(schema.kind.to) != kAuthorType) {
  const Model& model = index.model();
  const TypeId type = schema.kind.to;
  if (model.config.data.papers.empty() || model.types.name(type) != kAuthorType) return;
  for (const Seed& seed : query.seeds) {
    if (seed.type != type || seed.weight < 0) continue;
    for (const Row row : seed.rows)
      seed_names_.emplace_back(row, Spelling::of_person(model.nodes[type].names[row]));
  }
}

Index Selection::depth() const {
  constexpr Index kSpare = 20;
  return limits_sources_ || !seed_names_.empty() ? 2 * k_ + kSpare : k_;
}

bool Selection::may_be_a_seed(Row author) const {
  if (seed_names_.empty()) return false;
  const NodeSet& authors = index_.model().nodes[schema_.kind.to];
  const Spelling name = Spelling::of_person(authors.names[author]);
  const std::optional<Spelling> swapped = name.swapped();
  return std::ranges::any_of(seed_names_, [&](const auto& entry) {
    const auto& [seed, seed_name] = entry;
    const bool names_fit = name.compare(seed_name) != Likeness::differs ||
                           (swapped && swapped->compare(seed_name) == Likeness::same);
    if (!names_fit || name.letters().empty()) return false;
    const bool are_coauthors =
        schema_.to_documents && share_a_link(index_.arcs()[*schema_.to_documents], seed, author);
    const bool both_have_orcids = !orcid_of(authors, seed).empty() && !orcid_of(authors, author).empty();
    return !are_coauthors && !(both_have_orcids && orcid_of(authors, seed) != orcid_of(authors, author));
  });
}

Row Selection::main_source(const FeatureExtractor& extractor, Row row) const {
  if (!limits_sources_) return kNoRow;
  Row source = kNoRow;
  for (const Link& link : index_.arcs()[schema_.to_documents.value()].links[row]) {
    if (!extractor.is_among_closest(link.to)) continue;
    if (source == kNoRow || extractor.hybrid_score(link.to) > extractor.hybrid_score(source))
      source = link.to;
  }
  return source;
}

std::vector<Selected> Selection::choose(std::span<const RankedList> lists,
                                        std::vector<std::string>& notes) const {
  const Index most_from_one_text = std::max<Index>(3, k_ / 2);
  std::vector<Selected> chosen;
  std::vector<Selected> held_back;
  std::vector<std::string> same_people;
  std::set<Row> seen;
  std::map<Row, Index> supplied;
  std::vector<Index> taken(lists.size());
  std::vector<Index> read(lists.size());
  while (std::ssize(chosen) < k_) {
    const RankedList* const list = next_in_turn(lists, taken, read);
    if (list == nullptr) break;
    const Selected next{list->rows[read[list - lists.data()]++], list->extractor};
    const Row row = next.found.row;
    if (lists.size() > 1 && !seen.insert(row).second) continue;
    if (may_be_a_seed(row)) {
      same_people.push_back(id_of(index_.model(), index_.model().types.node(schema_.kind.to, row)));
    } else if (const Row source = main_source(*next.extractor, row);
               source != kNoRow && ++supplied[source] > most_from_one_text) {
      held_back.push_back(next);
    } else {
      chosen.push_back(next);
      ++taken[list - lists.data()];
    }
  }
  held_back.resize(std::min(std::ssize(held_back), k_ - std::ssize(chosen)));
  chosen.insert(chosen.end(), held_back.begin(), held_back.end());
  std::ranges::sort(chosen, {},
                    [](const Selected& one) { return std::pair(-one.found.score, one.found.row); });
  if (!same_people.empty())
    notes.push_back(fmt::format("left out, as perhaps the same person under another spelling: {}",
                                some_of(same_people, "; ")));
  return chosen;
}

}  // namespace carl
