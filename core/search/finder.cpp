#include "core/search/finder.h"

#include <fmt/format.h>

#include <set>
#include "core/read/formats/fields.h"
#include "encoder/word_breaks.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

constexpr Index kListedCandidates = 10;

std::vector<NodeId> nodes_of(const NodeTypes& types, TypeId type, const std::vector<Row>& rows) {
  std::vector<NodeId> nodes(rows.size());
  std::ranges::transform(rows, nodes.begin(), [&](Row row) { return types.node(type, row); });
  return nodes;
}

}  // namespace

bool is_only_a_doi(std::string_view text) {
  static constexpr auto kOpenings = std::to_array<std::string_view>(
      {"10.", "doi:", "doi ", "doi.org/", "dx.doi.org/", "http://", "https://"});
  const std::string folded = fold(trim(text));
  const auto opens_it = [&](std::string_view opening) {
    return folded.starts_with(opening) &&
           trim(std::string_view(folded).substr(opening.size())).find(' ') == std::string_view::npos;
  };
  return std::ranges::any_of(kOpenings, opens_it) && !doi_of(text).empty();
}

std::optional<NodeId> Finder::with_doi(std::string_view typed) const {
  if (!is_only_a_doi(typed)) return {};
  const Model& model = index_->model();
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const Row row =
        index_->is_document(type) ? index_->known().find_any(model.types.name(type), doi_of(typed)) : kNoRow;
    if (row != kNoRow) return model.types.node(type, row);
  }
  return {};
}

std::vector<NodeId> Finder::matches(TypeId type, std::string_view typed) {
  if (const auto node = index_->find(type, typed)) return {*node};
  allow_interruption();  // what follows may scan all names, for each entry of a long list
  const Model& model = index_->model();
  if (const auto node = with_doi(typed); node && model.types.type_of(*node) == type) return {*node};
  const std::string& noun = model.types.name(type);
  std::vector<Row> rows = index_->known().find_merged(noun, typed);
  for (const Alias& alias : model.aliases) {
    const bool applies = rows.empty() && alias.type == noun && alias.alias == typed && alias.paper.empty();
    if (const Row row = applies ? index_->known().find_any(noun, alias.id) : kNoRow; row != kNoRow)
      rows = {row};
  }
  if (rows.empty()) rows = spelt_like(type, typed, Likeness::same);
  if (rows.empty()) {
    const NameIndex::Found found = index_->names(type).find(typed);
    rows = found.same.empty() ? found.holding : found.same;
  }
  return nodes_of(model.types, type, rows.empty() ? spelt_like(type, typed, Likeness::fits) : rows);
}

std::vector<Row> Finder::spelt_like(TypeId type, std::string_view name, Likeness least) {
  const Model& model = index_->model();
  const std::string& noun = model.types.name(type);
  if (model.config.data.papers.empty() || (noun != kAuthorType && noun != kVenueType)) return {};
  return index_->known().spelt_like(noun, name, least);
}

std::optional<NodeId> Finder::better_known(NodeId node, std::string_view typed) {
  const NodeTypes& types = index_->model().types;
  const TypeId type = types.type_of(node);
  const Checked<NodeHistory>& histories = index_->histories();
  NodeId best = node;
  for (const NodeId other : nodes_of(types, type, spelt_like(type, typed, Likeness::fits))) {
    if (histories[other].links > histories[best].links) best = other;
  }
  return best == node ? std::nullopt : std::optional(best);
}

void Finder::prepare(TypeId type) {
  matches(type, "");  // it finds nothing, so it looks everywhere
  if (!index_->is_document(type)) std::ignore = index_->known().may_be(index_->model().types.name(type), {});
}

NodeId Finder::find(const std::string& typed) {
  const NodeTypes& types = index_->model().types;
  const std::size_t colon = typed.find(':');
  if (is_only_a_doi(typed) && !index_->model().type_named(typed.substr(0, colon))) {
    if (const auto node = with_doi(typed)) return *node;
    throw NoSingleMatch(
        fmt::format("no record of the model has the DOI {:.200}, nor does any work that several of them cite",
                    doi_of(typed)),
        {});
  }
  if (colon == std::string::npos) {
    throw InputError(
        fmt::format("write a node as TYPE:ID or TYPE:NAME, such as '{}:{:.80}'", types.name(0), typed));
  }
  const TypeId type = types.find(typed.substr(0, colon));
  const std::string name = typed.substr(colon + 1);
  for (const AliasRow& alias : index_->model().nodes[type].alias_rows) {
    if (alias.id != name) continue;
    if (alias.successor != kNoRow) return types.node(alias.type, alias.successor);
    throw NoSingleMatch(
        fmt::format("the {} '{:.200}' is no longer a node, as later records have taken its place",
                    types.name(type), name),
        {});
  }
  std::vector<NodeId> nodes = matches(type, name);
  if (nodes.size() == 1) return nodes.front();
  if (const auto work = with_doi(name); work && nodes.empty() && index_->is_document(type)) return *work;

  std::string message;
  if (nodes.empty()) {
    nodes = nodes_of(types, type, index_->names(type).alike(name, kListedCandidates));
    message = fmt::format("the model has no {} with the id or name '{:.200}'; {}", types.name(type), name,
                          nodes.empty() ? fmt::format("its file {}.ids lists them", types.name(type))
                                        : "these are spelt most like it:");
  } else {
    message =
        fmt::format("'{:.200}' fits {}; give one's id{}:", name, counted(std::ssize(nodes), types.name(type)),
                    std::ssize(nodes) > kListedCandidates ? ". These have the most links" : "");
    const Checked<NodeHistory>& histories = index_->histories();
    std::ranges::stable_sort(nodes, std::greater{}, [&](NodeId node) { return histories[node].links; });
    nodes.resize(std::min(std::ssize(nodes), kListedCandidates));
  }
  for (const NodeId node : nodes) {
    const NodeView view(*index_, node);
    message += fmt::format("\n  {}  ({}{}{})", view.key(),
                           view.name == view.id || view.name.empty() ? "" : fmt::format("{}; ", view.name),
                           view.links_text(), view.last_year ? fmt::format(", {}", *view.last_year) : "");
  }
  throw NoSingleMatch(message, std::move(nodes));
}

NodeView::NodeView(const ModelIndex& index, NodeId node) {
  const Model& model = index.model();
  const TypeId own = model.types.type_of(node);
  type = model.types.name(own);
  id = id_of(model, node);
  name = model.nodes[own].names[model.types.row_of(node)];
  links = index.histories()[node].links;
  last_year = index.histories()[node].last_year();

  const Arcs& arcs = index.arcs();
  const std::span<const ArcId> leaving = arcs.leaving(own);
  const auto leads_to_the_same_other_type = [&](ArcId arc) {
    return arcs[arc].to != own && arcs[arc].to == arcs[leaving.front()].to;
  };
  if (!leaving.empty() && std::ranges::all_of(leaving, leads_to_the_same_other_type))
    linked_to = model.types.name(arcs[leaving.front()].to);
}

std::string NodeView::links_text() const {
  return counted(links, linked_to);
}

}  // namespace carl
