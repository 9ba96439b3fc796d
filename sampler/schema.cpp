#include "sampler/schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include "kernels/error.h"

namespace carl {

void check_node_count(Index count) {
  if (count > kMaxNodes) throw InputError(fmt::format("a network may have {} nodes at most", kMaxNodes));
}

bool same_name(std::string_view a, std::string_view b) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the length is given
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), b.size()) == 0;
}

bool NameOrder::operator()(const std::string& a, const std::string& b) const {
  return strcasecmp(a.c_str(), b.c_str()) < 0;
}

void NodeTypes::add(std::string name, Index count) {
  check_node_count(nodes() + count);
  names_.push_back(std::move(name));
  first_.push_back(static_cast<NodeId>(nodes() + count));
}

TypeId NodeTypes::find(const std::string& name) const {
  std::vector<TypeId> by_initial;
  for (TypeId type = 0; type < size(); ++type) {
    if (same_name(names_[type], name)) return type;
    if (name.size() == 1 && strncasecmp(names_[type].c_str(), name.c_str(), 1) == 0)
      by_initial.push_back(type);
  }
  if (by_initial.size() == 1) return by_initial[0];
  if (by_initial.size() > 1) {
    throw InputError(fmt::format("the initial '{}' could be '{}' or '{}'; write the type's whole name", name,
                                 names_[by_initial[0]], names_[by_initial[1]]));
  }
  throw InputError(
      fmt::format("there is no node type '{}'; the types are {}", name, fmt::join(names_, ", ")));
}

}  // namespace carl
