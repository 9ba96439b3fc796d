#pragma once

#include "core/read/formats/paper.h"

namespace carl {

/// One line in CARL's own format, which reads back as the same paper. What the paper lacks is left out.
std::string to_json(const Paper& paper);

}  // namespace carl
