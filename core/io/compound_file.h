// Microsoft's compound file, a small file system in which .xls keeps its workbook. [MS-CFB] describes it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carl {

/// The bytes of the first stream of this name, if there is one. Throws InputError for a damaged file.
std::optional<std::string> compound_stream(std::string_view file, std::u16string_view name);

}  // namespace carl
