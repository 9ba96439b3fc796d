// What a model holds, and what one node is linked to.
#include <ranges>

#include "core/api/state.h"
#include "core/search/neighbourhood.h"

namespace carl {
namespace {

NodeId find_node(Engine::State& state, const std::string& typed, const Call& call) {
  NodeId node{};
  state.side_by_side(call, [&](Session& session) { node = session.searcher().queries().find(typed); });
  return node;
}

Engine::Hit described(const ModelIndex& index, NodeId node) {
  Engine::Hit hit = hit_of(index, node);
  add_description(index, node, hit);
  add_abstract(index, node, hit);
  return hit;
}

Engine::Profile::List part_of_list(const ModelIndex& index, const NeighbourList& whole, Index k, Index skip) {
  Engine::Profile::List list{whole.heading, whole.arc ? arc_name(index.model(), *whole.arc) : "",
                             index.model().types.name(whole.type), std::ssize(whole.neighbours)};
  for (const ListedNode& one : whole.neighbours | std::views::drop(skip) | std::views::take(k)) {
    list.nodes.push_back(hit_of(index, one.node));
    add_description(index, one.node, list.nodes.back());
    if (!whole.arc) list.shared.push_back(one.shared);
  }
  return list;
}

}  // namespace

Engine::Outline Engine::outline() const {
  const ModelIndex& index = *state_->index;
  const Model& model = state_->model;
  Outline outline{.title = state_->source.title,
                  .main_type = model.types.name(index.topics().type),
                  .has_institutions = !index.addresses().institutions().empty()};
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const std::string& name = model.types.name(type);
    const Index count = model.types.count(type);
    const std::string linked_to(count > 0 ? NodeView(index, model.types.first(type)).linked_to : "link");
    outline.types.push_back({name, plural_of(name), count, linked_to, index.is_document(type),
                             model.has_text(type), index.is_hub(type), type == model.outside});
  }
  return outline;
}

Engine::Hit Engine::describe(const std::string& node, Reporter* reporter) const {
  const Call call(reporter);
  allow_interruption();
  return described(*state_->index, find_node(*state_, node, call));
}

Engine::Profile Engine::profile(const std::string& node, std::int64_t k, std::int64_t skip,
                                Reporter* reporter) const {
  within("k", k, 0);
  within("skip", skip, 0);
  const Call call(reporter);
  const ModelIndex& index = *state_->index;
  const NodeId found = find_node(*state_, node, call);
  Profile profile{described(index, found)};
  for (const NeighbourList& list : neighbour_lists(index, found))
    profile.lists.push_back(part_of_list(index, list, k, skip));
  for (const auto& [key, count] : topics_by_year(index, found))
    profile.activity.push_back({key.first, index.topics().id(key.second), count});
  return profile;
}

}  // namespace carl
