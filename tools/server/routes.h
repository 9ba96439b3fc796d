// What each path answers. pages/openapi.json describes them.
#pragma once

#include "tools/server/access.h"
#include "tools/server/served_model.h"

namespace carl::server {

/// What the server has at one moment. A request keeps the model that it began with.
struct Serving {
  std::shared_ptr<const ServedModel> model;
  bool is_stale = false;  ///< whether the folder has changed since, and cannot be loaded
};

std::variant<Response, Job> route(const RequestHead& head, const Access& access, const Serving& serving);

}  // namespace carl::server
