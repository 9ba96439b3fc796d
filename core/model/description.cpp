#include "core/model/description.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "core/model/node_facts.h"
#include "core/text/strings.h"

namespace carl {

std::string Description::Group::text(std::size_t most) const {
  const auto shown = std::span(names).first(std::min(names.size(), most));
  const Index rest = count - std::ssize(shown);
  return fmt::format("{}{}", fmt::join(shown, "; "), rest > 0 ? fmt::format(" and {} more", rest) : "");
}

std::string Description::text() const {
  constexpr std::size_t kShown = 5;
  std::vector<std::string> parts;
  for (const Group& group : groups) {
    if (!group.names.empty()) parts.push_back(fmt::format("{}: {}", group.label, group.text(kShown)));
  }
  if (year) parts.push_back(fmt::format("year: {}", *year));
  if (!doi.empty()) parts.push_back("doi: " + doi);
  if (citations) parts.push_back(fmt::format("citations: {}", *citations));
  return one_line(fmt::to_string(fmt::join(parts, " | ")));
}

Describer::Describer(const Model& model, const Arcs& arcs) : model_(&model), arcs_(&arcs) {
  for (TypeId type = 0; type < model.types.size(); ++type) documents_.push_back(model.is_document(type));
}

Description::Group Describer::group(ArcId id, Row row) const {
  const Arc& arc = (*arcs_)[id];
  Description::Group group{model_->types.name(arc.to), !is_reversed(id) && arc.most_links <= 1};
  const auto leads_there = [&](ArcId other) { return (*arcs_)[other].to == arc.to; };
  if (std::ranges::count_if(arcs_->leaving(arc.from), leads_there) > 1) {
    group.label = model_->relations[id / 2].name;
  } else if (!group.single) {
    group.label = plural_of(group.label);
  }
  // A byline is that of the record's makers, whose edges lead to it and have no order.
  const std::string_view byline = is_reversed(id) ? entry_of(model_->nodes[arc.from].bylines, row) : "";
  if (byline.empty()) {
    const std::span<const Link> links = arc.links[row];
    group.count = std::ssize(links);
    for (const Link& link : links.first(std::min(group.count, Description::kMostNames)))
      group.names.push_back(name_of(*model_, model_->types.node(arc.to, link.to)));
  } else {
    for (const auto name : std::views::split(byline, '\t'))
      group.names.emplace_back(name.begin(), name.end());
    group.count = std::ssize(group.names);
  }
  return group;
}

Description Describer::operator()(NodeId node) const {
  const TypeId type = model_->types.type_of(node);
  if (!documents_[type]) return {};
  const Row row = model_->types.row_of(node);
  const NodeSet& nodes = model_->nodes[type];
  Description description{
      {}, NodeHistory{.last_time = nodes.times[row]}.last_year(), std::string(entry_of(nodes.dois, row))};
  for (const ArcId id : arcs_->leaving(type)) {
    const Arc& arc = (*arcs_)[id];
    if (arc.to == model_->outside) continue;
    if (arc.to != type && type != model_->outside) {
      description.groups.push_back(group(id, row));
    } else if (is_reversed(id)) {
      description.citations = description.citations.value_or(0) + std::ssize(arc.links[row]);
    }
  }
  return description;
}

}  // namespace carl
