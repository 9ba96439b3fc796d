#include "core/search/reasons.h"

namespace carl {
namespace {

constexpr Index kClosest = 3;
constexpr std::size_t kWords = 6;
constexpr std::size_t kShared = 5;
constexpr Index kLinksRead = 256;

void add_neighbours(const Sources& sources, NodeId node, std::vector<NodeId>& nodes) {
  const NodeTypes& types = sources.model->types;
  for (const ArcId id : sources.arcs->leaving(types.type_of(node))) {
    const Arc& arc = (*sources.arcs)[id];
    for_some_links(arc.links[types.row_of(node)], kLinksRead,
                   [&](const Link& link, float) { nodes.push_back(types.node(arc.to, link.to)); });
  }
}

/// In rising order, the neighbours of a node of this type and, if the type has no text, its peers through
/// them: an author's papers and co-authors.
std::vector<NodeId> with_peers(const Sources& sources, TypeId type, std::vector<NodeId> nodes) {
  const Model& model = *sources.model;
  if (!model.has_text(type) && !model.is_hub(type)) {
    std::vector<NodeId> peers;
    for (const NodeId node : nodes) {
      if (!model.is_hub(model.types.type_of(node))) add_neighbours(sources, node, peers);
    }
    std::ranges::copy_if(peers, std::back_inserter(nodes),
                         [&](NodeId peer) { return model.types.type_of(peer) == type; });
  }
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

}  // namespace

Reasons::Reasons(const FeatureExtractor& extractor, TypeId type) : extractor_(&extractor), type_(type) {
  const Sources& sources = extractor.sources();
  const NodeTypes& types = sources.model->types;
  const Seed& seed = extractor.seed();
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
  constexpr float kCommon = 1;       // the idf of a word that a third of all texts have
  const NodeTypes& types = extractor_->sources().model->types;
  const auto is_used = [&](const Keywords::Spelling& spelling) {
    return std::ranges::any_of(texts, [&](NodeId node) {
      const Row row = types.row_of(node);
      return std::ranges::binary_search(spelling.texts, row) ||
             std::ranges::binary_search(spelling.names, row);
    });
  };
  using Weighted = std::pair<std::string_view, float>;
  std::vector<Weighted> found;
  for (const Keywords::Term& term : extractor_->terms()) {
    if (term.idf <= kCommon && !found.empty()) break;
    if (term.typed != nullptr && is_used(*term.typed)) {
      found.emplace_back(term.typed->word, term.weight);
    } else if (const auto other = std::ranges::find_if(term.spellings, is_used);
               other != term.spellings.end()) {
      found.emplace_back(other->word, term.weight);
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Weighted::second);
  std::vector<std::string> best;
  for (const auto& [word, weight] : found) {
    if (best.size() < kWords && weight >= kTelling * found.front().second) best.emplace_back(word);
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
  std::ranges::stable_sort(both, {}, [&](NodeId node) {
    const TypeId type = types.type_of(node);
    float links = 0;
    for (const ArcId arc : sources.arcs->leaving(type))
      links += (*sources.arcs)[arc].totals[types.row_of(node)].all;
    return std::tuple(sources.model->is_hub(type), sources.model->has_text(type), type, links);
  });
  both.resize(std::min(both.size(), kShared));
  return both;
}

}  // namespace carl
