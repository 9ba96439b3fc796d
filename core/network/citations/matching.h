// Finds the papers that references mean, where they are DOIs or free text.
#pragma once

#include <span>

#include "core/model/network.h"

namespace carl {

/// How a paper was found. `unchecked` is an id that has no record, here or in the model.
enum class Means : std::uint8_t { id, doi, title, place, unchecked };

struct Match {
  Row row = kNoRow;
  Means by = Means::id;
};

/// Only so much of a reference is looked at.
inline constexpr std::size_t kMaxReferenceBytes = 4096;

/// The place_key of a reference as Web of Science writes it, "Ahuja G, 2000, ADMIN SCI QUART, V45, P425", or
/// as Scopus does, "Ahuja G., A title, A journal, 45, 3, pp. 425-455, (2000)". Empty for any other.
std::string cited_place(std::string_view reference);
std::optional<int> cited_year(std::string_view reference);

/// For each reference, the paper with it as its id, or with a DOI in it, or at the place that it names, or
/// whose title and year are in it. The year may be one off if the first author is in it too. A place or a
/// title that two papers share matches neither. Takes time in proportion to the papers, unless there is no
/// reference.
std::vector<Match> match_references(std::span<const std::string_view> references, const NodeSet& papers,
                                    int threads = 1);

}  // namespace carl
