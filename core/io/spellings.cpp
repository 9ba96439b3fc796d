#include "core/io/spellings.h"

#include <fmt/format.h>

#include "core/io/id_table.h"
#include "encoder/tokeniser.h"

namespace carl {

void warn_of_spellings(std::span<const std::string> ids, std::string_view kind, std::string_view remedy,
                       Reporter& reporter) {
  RowTable first_spelling;
  Index count = 0;
  std::string example;
  for (Row row = 0; row < std::ssize(ids); ++row) {
    std::string key = fold(ids[row]);
    std::erase_if(key, [](char c) { return c == '.' || c == ' '; });
    if (Row& first = first_spelling[key]; first == kNoRow) {
      first = row;
    } else if (count++ == 0) {
      example = fmt::format("'{:.80}' and '{:.80}'", ids[first], ids[row]);
    }
  }
  if (count == 0) return;
  reporter.warn(
      fmt::format("{} {} differ from another only in letter case, full stops, spaces or Unicode form, such "
                  "as {}; they are separate nodes until they are {}",
                  count, kind, example, remedy));
}

}  // namespace carl
