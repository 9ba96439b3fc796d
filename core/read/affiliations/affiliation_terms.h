// The vocabulary of affiliations, in which each kind of institution has one term in any language.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carl {

using Terms = std::vector<std::string>;

/// With a comma for each dash, and after each name in a script that has no spaces.
std::string with_commas_between_parts(std::string_view affiliation);

/// Without joining words, and with forms such as "univ", "inst" and "dept". In Chinese, Japanese and Korean,
/// each character is a term.
Terms terms_of(std::string_view part);

/// Of institution, such as "univ".
bool is_kind(const std::string& term);
/// Such as "inc" or "research", which a company's name has or lacks at will.
bool is_company_word(const std::string& term);
/// A company with labs of many names.
bool is_large_employer(const std::string& term);
/// Whether it can tell institutions apart, as no kind, common subject or post does.
bool is_distinctive(const std::string& term);
/// Such as "none" and "unknown".
bool stands_for_none(const std::string& term);
bool is_country(std::span<const std::string> terms);

/// Whether it has a word such as University, Institute or Inc.
bool names_kind_of_institution(std::string_view text);

}  // namespace carl
