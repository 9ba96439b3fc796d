// A workbook as CSV text, so that every reader of tables takes one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace carl {

inline constexpr std::string_view kZipMark = "PK\x03\x04";
inline constexpr std::string_view kBinaryWorkbookMark = "\xD0\xCF\x11\xE0";
/// Of the archive, of the parts that are unpacked from it, and of the text that they make.
inline constexpr std::size_t kMaxWorkbookBytes = std::size_t{256} << 20;
/// Stands for a line break inside a cell, so that a line's number is that of its row.
inline constexpr char kBreakInCell = '\v';

struct Workbook {
  /// The sheet with the most cells, and any others that start with the same row. Dates are written as
  /// 2001-06-15, and a formula gives the value that was saved with it.
  std::string csv;
  std::string sheet;                ///< the name of that sheet
  std::vector<std::string> unread;  ///< the other sheets that are not empty
};

/// Whether a file that starts so is a ZIP archive, as .xlsx is, a binary .xls, or Excel 2003's XML.
bool may_be_workbook(std::string_view head);

/// `name` is for messages. Throws InputError for a file that is damaged, too large or no workbook, and if a
/// sheet that would be read is hidden.
Workbook read_workbook(const std::filesystem::path& name, std::string_view bytes);

}  // namespace carl
