#include "core/search/linked.h"
#include "core/model/distinct.h"

#include <fmt/format.h>

#include <set>

namespace carl {
namespace {

using Nodes = std::vector<NodeId>;

/// Gathers nodes of one type, and gives each once. One author on every paper brings millions, so it sorts
/// none.
class NodesOfType {
 public:
  NodesOfType(const NodeTypes& types, TypeId type) : first_(types.first(type)), has_(types.count(type), 0) {}

  void add(Row row) { has_[row] = 1; }
  /// Ignores those of other types.
  void add(const Nodes& nodes) {
    for (const NodeId node : nodes) {
      if (node >= first_ && node - first_ < std::ssize(has_)) has_[node - first_] = 1;
    }
  }
  [[nodiscard]] Nodes nodes() const {
    Nodes all;
    for (std::size_t at = 0; (at = has_.find(1, at)) != std::string::npos; ++at)
      all.push_back(static_cast<NodeId>(first_ + at));
    return all;
  }

 private:
  NodeId first_;
  std::string has_;  ///< a byte a row; a string is searched many bytes at a time
};

/// One step on from these nodes to a type, and not from a hub unless it may.
Nodes step(const ModelIndex& index, const Nodes& nodes, TypeId to, bool from_hubs = false) {
  const NodeTypes& types = index.model().types;
  NodesOfType reached(types, to);
  for (const ArcId back : index.arcs().leaving(to)) {
    const Arc& arc = index.arcs()[inverse_of(back)];
    if (!from_hubs && index.is_hub(arc.from)) continue;
    const NodeId first = types.first(arc.from);
    for (const NodeId node : nodes) {
      if (node < first || node - first >= arc.links.size()) continue;
      for (const Link& link : arc.links[node - first]) reached.add(link.to);
    }
  }
  return reached.nodes();
}

/// One step on, to any type.
Nodes neighbours_of(const ModelIndex& index, const Nodes& nodes, TypeId type) {
  std::set<TypeId> others;
  for (const ArcId arc : index.arcs().leaving(type)) others.insert(index.arcs()[arc].to);
  Nodes reached;
  for (const TypeId to : others) std::ranges::copy(step(index, nodes, to, true), std::back_inserter(reached));
  return reached;
}

/// Whether to leave out not only the seed's neighbours of this type, but their partners too: for a paper,
/// its authors and also their co-authors.
bool excludes_partners(const ModelIndex& index, const Seed& seed, TypeId type) {
  const Model& model = index.model();
  if (type == seed.type || index.is_document(type)) return false;
  // The relation's direction tells who makes what: it runs from an author to a paper.
  const bool makes_seed = std::ranges::any_of(model.relations, [&](const Relation& relation) {
    return relation.from == type && relation.to == seed.type;
  });
  const bool seed_is_document = seed.form != Form::node || index.is_document(seed.type);
  // A document's makers count even where they are few enough to be hubs, as in one lab's papers. Its other
  // neighbours count unless they are hubs, so a film's cast does and its genres do not.
  if (seed_is_document) return makes_seed || !index.is_hub(type);
  // Any other node may have makers too, unless it is a hub: the members of a team, but not of a country.
  return makes_seed && !index.is_hub(seed.type);
}

std::string some_names(const ModelIndex& index, const Nodes& nodes) {
  constexpr std::size_t kListed = 8;
  std::string names;
  for (std::size_t i = 0; i < std::min(nodes.size(), kListed); ++i) {
    const NodeView view(index, nodes[i]);
    names += fmt::format("{}{}", i > 0 ? "; " : "", view.name.empty() ? view.id : view.name);
  }
  return nodes.empty() ? "" : fmt::format(" ({}{})", names, nodes.size() > kListed ? "; ..." : "");
}

/// How a seed names the nodes of a type: in its record or, for the model's papers, as the model's authors.
std::vector<Mention> names_in(const ModelIndex& index, const Seed& seed, TypeId type) {
  const Model& model = index.model();
  std::vector<Mention> names;
  for (const auto& [their_type, named] : seed.named) {
    if (their_type == type) names.push_back(named);
  }
  if (model.types.name(type) != kAuthorType || model.types.name(seed.type) != kPaperType) return names;
  for (const Row paper : seed.rows) {
    for (const Row author : index.known().of_paper(kAuthorType, paper))
      std::ranges::move(mentions_of(model.nodes[type], author), std::back_inserter(names));
  }
  sort_distinct(names);
  return names;
}

/// Adds the nodes that these names may be, and a note for each name that is not simply one of `neighbours`.
void add_homonyms(const ModelIndex& index, std::span<const Mention> names, TypeId type, Nodes& neighbours,
                  std::vector<std::string>& notes) {
  const NodeTypes& types = index.model().types;
  const std::string& noun = types.name(type);
  const std::set<NodeId> sure(neighbours.begin(), neighbours.end());
  for (const Mention& named : names) {
    Nodes found;
    for (const Row row : index.known().may_be(noun, named)) found.push_back(types.node(type, row));
    neighbours.insert(neighbours.end(), found.begin(), found.end());
    const std::string& name = named.name.empty() ? named.id : named.name;
    if (found.empty()) {
      notes.push_back(fmt::format("its {} '{}' is not in the model", noun, name));
    } else if (found.size() > 1 || !sure.contains(found.front())) {
      notes.push_back(fmt::format("its {} '{}' may be {}{}", noun, name, counted(std::ssize(found), noun),
                                  some_names(index, found)));
    }
  }
}

}  // namespace

Nodes linked_nodes(const ModelIndex& index, const Seed& seed, TypeId type, std::vector<std::string>& notes) {
  const Model& model = index.model();
  const std::string& noun = model.types.name(type);
  Nodes own;
  for (const Row row : seed.rows) own.push_back(model.types.node(seed.type, row));
  Nodes neighbours = neighbours_of(index, own, seed.type);
  for (const auto& [arc, link] : seed.ties)
    neighbours.push_back(model.types.node(index.arcs()[arc].to, link.to));
  const std::vector<Mention> names = names_in(index, seed, type);
  add_homonyms(index, names, type, neighbours, notes);

  const bool joined = std::ranges::any_of(model.relations, [&](const Relation& relation) {
    return std::minmax(relation.from, relation.to) == std::minmax(seed.type, type);
  });
  NodesOfType near(model.types, type);
  near.add(joined ? neighbours : step(index, neighbours, type));
  Nodes linked = near.nodes();
  std::erase_if(linked, [&](NodeId node) { return std::ranges::binary_search(own, node); });
  if (!joined || !excludes_partners(index, seed, type)) {
    const bool peers = !joined && type == seed.type;
    notes.push_back("left out its " + counted(std::ssize(linked), (peers ? "co-" : "linked ") + noun));
    return linked;
  }

  if (linked.empty()) {
    notes.push_back(fmt::format("nobody was left out, as it names no {}{}", noun,
                                names.empty() ? "" : " that the model has"));
    return linked;
  }
  near.add(step(index, neighbours_of(index, linked, type), type));
  Nodes with_partners = near.nodes();
  notes.push_back(fmt::format("left out its {}{} and their {}", counted(std::ssize(linked), noun),
                              some_names(index, linked),
                              counted(std::ssize(with_partners) - std::ssize(linked), "co-" + noun)));
  return with_partners;
}

Nodes linked_by(const ModelIndex& index, const Seed& seed, ArcId arc, std::vector<std::string>& notes) {
  const NodeTypes& types = index.model().types;
  const Arcs& arcs = index.arcs();
  Nodes linked;
  for (const ArcId way : {arc, inverse_of(arc)}) {
    if (arcs[way].from != seed.type) continue;
    for (const Row row : seed.rows) {
      for (const Link& link : arcs[way].links[row]) linked.push_back(types.node(arcs[way].to, link.to));
    }
  }
  sort_distinct(linked);
  notes.push_back("left out its " + counted(std::ssize(linked), "linked " + types.name(arcs[arc].to)));
  return linked;
}

}  // namespace carl
