#pragma once

#include "core/map/map.h"

namespace carl {

/// "300 points (200 paper, 100 author), 5 of them new, in 4 clusters"
std::string describe_points(const Model& model, const Map& map);

/// Sentences on what the map leaves out, and on how true it is.
std::vector<std::string> remarks_on(const Model& model, const Map& map);

/// The JSON that the scripts of page/ draw.
std::string map_data(const Model& model, const Map& map, std::string_view title);

/// One HTML page that loads nothing else: the files of page/, around that data.
std::string map_page(std::string_view data);

}  // namespace carl
