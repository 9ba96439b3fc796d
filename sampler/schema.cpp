#include "sampler/schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include "kernels/error.h"

namespace carl {

TypeId NodeTypes::find(const std::string& name) const {
  std::vector<TypeId> by_initial;
  for (TypeId type = 0; type < size(); ++type) {
    if (strcasecmp(names_[type].c_str(), name.c_str()) == 0) return type;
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
