// The values of a record, made alike whatever format they come from.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/read/formats/paper.h"
#include "core/text/strings.h"

namespace carl {

/// The start of a text, for a message.
std::string excerpt(std::string_view text);

/// Only the letters and digits, in any script, with `between` for each run of other characters among them.
std::string letters_of(std::string_view text, std::string_view between = "");

/// Nothing where both are empty.
std::optional<Mention> named(std::string id, std::string name, std::string_view source = kOwnIds);

/// Nothing for an empty text, 0 or -1. Throws InputError for any other that holds no single year.
std::optional<int> year_of(std::string_view text);

/// The first year in free text, such as "1998 Dec-1999 Jan", or that of a Unix time.
std::optional<int> first_year(std::string_view text);

/// Whether an id stands for no one in particular, as a number that a spreadsheet has rounded does, or
/// OpenAlex's id for any deleted author.
bool is_void_id(std::string_view id);

/// The venue in a whole citation, such as "Graph Letters (2014) 3:3". Any other text comes back as it is.
std::string_view cited_venue(std::string_view citation);

/// The year in a whole citation: one in brackets, or else the last.
std::optional<int> citation_year(std::string_view citation);

/// 34 for 34.0, as pandas writes the whole numbers of a column that has gaps.
std::string_view without_fraction(std::string_view text);

/// A DOI in lower case, without a prefix such as https://doi.org/. Empty if the text holds none.
std::string doi_of(std::string_view text);

/// Each DOI in running text, as doi_of gives it.
std::vector<std::string> dois_in(std::string_view text);

/// The first ORCID in the text, as 0000-0002-1825-0097, or else nothing. Leaves the text that follows it.
std::string take_orcid(std::string_view& text);

/// What Web of Science cites a paper by, in place of its title. Empty if a part is.
std::string place_key(std::string_view first_author, std::string_view year, std::string_view volume,
                      std::string_view page);

/// Without the title in another language that some databases add in square brackets.
std::string_view without_translation(std::string_view title);

/// Such as walks-on-graphs-2001; empty if the title has no letter or digit.
std::string id_from_title(std::string_view title, std::optional<int> year);

/// Gives a paper with no id its DOI, or else one made of its title and year, so that it has the same id in
/// any file. Throws InputError if it has neither.
void ensure_id(Paper& paper);

}  // namespace carl
