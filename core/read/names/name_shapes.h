// What the words between two commas look like. The lists' grammar asks these questions.
#pragma once

#include <string_view>

namespace carl {

bool is_one_word(std::string_view words);

/// "J.", "J.-P.", "Yu.A." or "TA".
bool is_initials(std::string_view words);

/// "Jr." or "III", or the years of a life, as a library's catalogue adds them.
bool is_suffix(std::string_view words);

/// "Roe J" or "de la Cruz A.M.".
bool ends_in_initials(std::string_view words);

/// Whether it has a word such as Consortium or Committee.
bool names_a_group(std::string_view words);

/// Whether the two sides of a comma are surely a surname and given names, as in "Roe, Jane" and "van Roe,
/// Jane Ann", and not two people.
bool is_inverted(std::string_view surname, std::string_view given);

}  // namespace carl
