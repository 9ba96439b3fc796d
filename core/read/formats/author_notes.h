// What people type beside names: addresses, affiliations, titles and footnote marks.
#pragma once

#include <unicode/umachine.h>

#include <string>

#include <string_view>
#include <vector>

namespace carl {

struct NotedNames {
  std::string names;  ///< with their separators
  std::vector<std::string> affiliations, emails;
};

/// Takes out of a name, or a list of names, the e-mail addresses, whatever stands in brackets, and the
/// footnote marks that are symbols. Digits stay, as they may belong to a name, but a comma between two of
/// them goes.
NotedNames part_notes(std::string_view typed);

/// A symbol or a raised character.
bool is_footnote_mark(UChar32 character);

/// For a bracket in "Ann Lee (MIT) Bo Wu (ETH)", as against one in "Ann (Annie) Lee".
bool stands_between_names(std::string_view before, std::string_view after);

/// Whether it stands for authors who are not to be known, as "Blinded" does.
bool is_placeholder(std::string_view name);

/// Moeller as Moller, which is how Möller is read. In Chinese, Xuefeng is not Xufeng.
std::string with_short_vowels(std::string_view name);

/// Without words such as Dr. and PhD.
std::string without_titles(std::string_view name);

}  // namespace carl
