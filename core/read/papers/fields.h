// The values of a record, made alike whatever format they come from.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/strings.h"
#include "core/read/papers/paper.h"

namespace carl {

/// The start of a text, for a message.
std::string excerpt(std::string_view text);

/// One line, without the HTML tags that publishers leave in titles and abstracts, such as <i>.
std::string without_markup(std::string_view text);

/// An abstract without markup, and without the copyright notice at its end, which names a year and a
/// publisher.
std::string without_notice(std::string_view abstract);

/// Whether the text is one or more ASCII digits.
bool is_number(std::string_view text);

/// Only the letters and digits, in any script, with `between` for each run of other characters among them.
std::string letters_of(std::string_view text, std::string_view between = "");

/// Nothing where both are empty.
std::optional<Named> named(std::string id, std::string name);

/// Nothing for an empty text, 0 or -1. Throws InputError for any other that holds no single year.
std::optional<int> year_of(std::string_view text);

/// A DOI in lower case, without a prefix such as https://doi.org/. Empty if the text holds none.
std::string doi_of(std::string_view text);

/// Each DOI in running text, as doi_of gives it.
std::vector<std::string> dois_in(std::string_view text);

/// What Web of Science cites a paper by, in place of its title. Empty if a part is.
std::string place_key(std::string_view first_author, std::string_view year, std::string_view volume,
                      std::string_view page);

/// Gives a paper with no id its DOI, or else one made of its title and year, so that it has the same id in
/// any file. Throws InputError if it has neither.
void ensure_id(Paper& paper);

}  // namespace carl
