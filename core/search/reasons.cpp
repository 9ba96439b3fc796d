#include "core/search/reasons.h"

#include "core/model/distinct.h"

namespace carl {
namespace {

constexpr Index kClosest = 3;
constexpr std::size_t kWords = 6;
constexpr std::size_t kShared = 5;
constexpr Index kLinksRead = 256;
constexpr float kCommon = 1;  // the idf of a word that a third of all texts have

void add_neighbours(const Sources& sources, NodeId node, std::vector<NodeId>& nodes,
                    std::optional<TypeId> only = {}) {
  const NodeTypes& types = sources.model->types;
  for (const ArcId id : sources.arcs->leaving(types.type_of(node))) {
    const Arc& arc = (*sources.arcs)[id];
    if (only && arc.to != only) continue;
    for_some_links(arc.links[types.row_of(node)], kLinksRead,
                   [&](const Link& link, float) { nodes.push_back(types.node(arc.to, link.to)); });
  }
}

/// In rising order. A dense network gives each node many times, and marking those is quicker than a sort.
std::vector<NodeId> distinct(std::vector<NodeId> nodes, Index all_nodes) {
  if (4 * std::ssize(nodes) < all_nodes) {
    sort_distinct(nodes);
    return nodes;
  }
  std::vector<std::uint8_t> is_given(all_nodes);
  for (const NodeId node : nodes) is_given[node] = 1;
  nodes.clear();
  for (NodeId node{}; node < all_nodes; ++node) {
    if (is_given[node] != 0) nodes.push_back(node);
  }
  return nodes;
}

/// In rising order, the neighbours of a node of this type and, if the type has no text, its peers through
/// them: an author's papers and co-authors.
std::vector<NodeId> with_peers(const Sources& sources, TypeId type, std::vector<NodeId> nodes) {
  const Model& model = *sources.model;
  if (!model.has_text(type) && !model.is_hub(type)) {
    std::vector<NodeId> peers;
    for (const NodeId node : nodes) {
      if (!model.is_hub(model.types.type_of(node))) add_neighbours(sources, node, peers, type);
    }
    nodes.insert(nodes.end(), peers.begin(), peers.end());
  }
  return distinct(std::move(nodes), model.types.nodes());
}

}  // namespace

Reasons::Reasons(const FeatureExtractor& extractor, TypeId type) : extractor_(&extractor), type_(type) {
  const Sources& sources = extractor.sources();
  const NodeTypes& types = sources.model->types;
  const Seed& seed = extractor.seed();
  for (const Keywords::Term& term : extractor.terms()) {
    if (!is_stop_term(*sources.keywords, term)) heaviest_terms_.push_back(&term);
  }
  // A common word is named only where there is no other.
  std::ranges::stable_sort(heaviest_terms_, std::greater{}, [](const Keywords::Term* term) {
    return term->idf > kCommon ? std::pair(true, term->weight) : std::pair(false, term->idf);
  });

  std::vector<NodeId> neighbours;
  for (const Row row : seed.rows) add_neighbours(sources, types.node(seed.type, row), neighbours);
  for (const auto& [arc, link] : seed.ties)
    neighbours.push_back(types.node((*sources.arcs)[arc].to, link.to));
  around_seed_ = with_peers(sources, seed.type, std::move(neighbours));
  std::erase_if(around_seed_, [&](NodeId node) {
    return types.type_of(node) == seed.type && std::ranges::binary_search(seed.rows, types.row_of(node));
  });
}

Reason Reasons::of(Row row) const {
  Reason reason{.closest = closest(row), .shared = shared(row)};
  const NodeId node = extractor_->sources().model->types.node(type_, row);
  reason.words = words(type_ == extractor_->documents() ? std::vector{node} : reason.closest);
  return reason;
}

std::vector<NodeId> Reasons::closest(Row row) const {
  const Arcs& arcs = *extractor_->sources().arcs;
  const TypeId documents = extractor_->documents();
  TopK best(kClosest, kAboveZero);
  for (const ArcId arc : arcs.leaving(type_)) {
    if (arcs[arc].to != documents) continue;
    for (const Link& link : arcs[arc].links[row]) {
      // A paper has many others around it, which say something only if they are very close.
      if (!best.admits(extractor_->hybrid_bound(link.to))) continue;
      if (type_ != documents || extractor_->is_among_closest(link.to))
        best.offer(link.to, extractor_->hybrid_score(link.to));
    }
  }
  std::vector<NodeId> nodes;
  for (const ScoredRow& found : std::move(best).take())
    nodes.push_back(extractor_->sources().model->types.node(documents, found.row));
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

std::vector<std::string> Reasons::words(std::span<const NodeId> texts) const {
  constexpr float kTelling = 0.25F;  // of the best word's weight
  const NodeTypes& types = extractor_->sources().model->types;
  const Keywords* const keywords = extractor_->sources().keywords;
  const auto is_used = [&](const Keywords::Spelling& spelling) {
    return std::ranges::any_of(texts,
                               [&](NodeId node) { return keywords->has(types.row_of(node), spelling); });
  };
  std::vector<std::string> best;
  float least_weight = 0;
  for (const Keywords::Term* term : heaviest_terms_) {
    if (best.size() == kWords || term->weight < least_weight || (term->idf <= kCommon && !best.empty()))
      break;
    const Keywords::Spelling* used = term->typed;
    if (used == nullptr || !is_used(*used)) {
      const auto other = std::ranges::find_if(term->spellings,
                                              [&](const auto& one) { return &one != used && is_used(one); });
      if (other == term->spellings.end()) continue;
      used = &*other;
    }
    if (best.empty()) least_weight = kTelling * term->weight;
    best.emplace_back(keywords->word(*term, *used));
  }
  return best;
}

std::vector<NodeId> Reasons::shared(Row row) const {
  if (around_seed_.empty()) return {};
  const Sources& sources = extractor_->sources();
  const NodeTypes& types = sources.model->types;
  const NodeId self = types.node(type_, row);
  std::vector<NodeId> neighbours;
  add_neighbours(sources, self, neighbours);
  std::vector<NodeId> both;
  std::ranges::set_intersection(around_seed_, with_peers(sources, type_, std::move(neighbours)),
                                std::back_inserter(both));
  std::erase(both, self);
  // Nodes with no text come first, as their names are short, and of those the ones with few links say most.
  const auto order_of = [&](NodeId node) {
    const TypeId type = types.type_of(node);
    float links = 0;
    for (const ArcId arc : sources.arcs->leaving(type))
      links += (*sources.arcs)[arc].totals[types.row_of(node)].all;
    return std::tuple(sources.model->is_hub(type), sources.model->has_text(type), type, links, node);
  };
  std::vector<NodeId> first(std::min(both.size(), kShared));
  std::ranges::partial_sort_copy(both, first, {}, order_of, order_of);
  return first;
}

}  // namespace carl
