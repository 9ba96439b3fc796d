// The files of pages/, and those of the map, which the build puts into the program.
#pragma once

#include "tools/server/messages.h"

namespace carl::server {

std::optional<Response> page_at(std::string_view path);

}  // namespace carl::server
