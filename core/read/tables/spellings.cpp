#include "core/read/tables/spellings.h"

#include <fmt/format.h>

#include "core/text/strings.h"
#include "encoder/tokeniser.h"
#include "sampler/hash_map.h"

namespace carl::tables {

void warn_of_spellings(std::span<const std::string> ids, std::string_view type, Reporter& reporter) {
  TextMap<std::string_view> first_spelling;
  Index count = 0;
  std::string example;
  for (const std::string& id : ids) {
    std::string key = fold(id);
    std::erase_if(key, [](char c) { return c == '.' || c == ' '; });
    const auto [first, added] = first_spelling.try_emplace(std::move(key), id);
    if (!added && count++ == 0) example = fmt::format("'{:.80}' and '{:.80}'", first->second, id);
  }
  if (count == 0) return;
  reporter.warn(
      fmt::format("{} of {} {} from another only in letter case, full stops, spaces or Unicode form, such "
                  "as {}; they are separate nodes until they are spelt alike",
                  counted(count, "id"), type, count == 1 ? "differs" : "differ", example));
}

}  // namespace carl::tables
