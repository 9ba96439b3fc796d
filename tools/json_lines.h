#pragma once

#include "tools/requests/request.h"

namespace carl {

/// Writes and flushes one line of JSON for each that it reads from standard input, until that ends.
void answer_json_lines(const std::function<Json(Request&, Notes&)>& answer);

}  // namespace carl
