// HTML and TeX, as they are left in titles, abstracts and names.
#pragma once

#include <string>
#include <string_view>

namespace carl {

/// One line, without tags such as <i> and <jats:p>, and with characters for entities such as &eacute;.
std::string without_html(std::string_view text);

/// One line, without braces and changes of font, and with characters for accents such as \'e.
std::string without_tex(std::string_view text);

/// Without the copyright notice at its end.
std::string_view without_notice(std::string_view abstract);

}  // namespace carl
