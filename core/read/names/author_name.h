// One author's name, out of what people write around it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carl {

struct WrittenAuthor {
  std::string name;  ///< empty for nobody, as for "Anonymous" and "et al."
  std::vector<std::string> affiliations, emails;
};

/// Takes off addresses, notes in brackets, footnote marks, titles, and "et al." in any language.
WrittenAuthor parse_author(std::string_view text);

/// Whether the text starts with words that stand for further authors.
bool opens_with_et_al(std::string_view text);

}  // namespace carl
