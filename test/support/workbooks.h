// Workbooks for tests.
#pragma once

#include <string>
#include <string_view>

namespace carl::test {

/// An archive of these parts, which form feeds separate: two sheets, the shared strings, the styles, the list
/// of sheets and their links. The last two have defaults, and any other may be absent.
std::string workbook_of(std::string_view parts);

}  // namespace carl::test
