#pragma once

#include <string_view>

namespace carl {

/// Reads the numbers of one column as a spreadsheet writes them in any locale: 1234.5, 1,234.5, 1.234,5,
/// 1 234,5 or 1.2345e3. The first that has a decimal mark decides it for the rest.
class NumberColumn {
 public:
  /// Throws InputError, with the remedy, unless the text is one finite number beyond doubt.
  double read(std::string_view text);

 private:
  char decimal_mark_ = 0;
};

}  // namespace carl
