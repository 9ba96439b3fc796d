// OpenAlex writes its ids as links in JSON, and bare in some tables.
#pragma once

#include "core/read/formats/paper.h"

namespace carl {

inline constexpr std::string_view kOpenAlexLink = "https://openalex.org/";
/// Its API gives no more authors than this in a list of works.
inline constexpr std::size_t kMostOpenAlexAuthors = 100;

/// Gives the bare ids of one of its records the form of links.
void give_openalex_links(Paper& paper);

}  // namespace carl
