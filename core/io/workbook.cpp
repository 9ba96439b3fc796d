#include "core/io/workbook.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <pugixml.hpp>

#include "core/io/sheet.h"
#include "core/io/table.h"

namespace carl {
namespace {

using Xml = pugi::xml_node;

/// Some programs put a namespace's prefix before every name.
bool has_name(std::string_view full, std::string_view name) {
  return full.substr(full.find(':') + 1) == name;
}

template <class Visit>
void each_child(Xml parent, std::string_view name, const Visit& visit) {
  for (const Xml child : parent.children()) {
    if (has_name(child.name(), name)) visit(child);
  }
}

Xml child_of(Xml parent, std::string_view name) {
  return parent.find_child([&](Xml child) { return has_name(child.name(), name); });
}

class ZipArchive {
 public:
  explicit ZipArchive(std::string_view bytes) {
    check_unpacked_size(bytes.size());
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (zip_) return;
    zip_source_free(source);
    throw damaged_workbook("its ZIP archive cannot be opened");
  }

  /// The root element of a part, which lasts as long as `document`; empty if there is no such part.
  Xml load(const std::string& part, pugi::xml_document& document) {
    zip_stat_t entry{};
    if (zip_stat(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0) return {};
    check_unpacked_size(entry.size);
    check_unpacked_size(unpacked_ += entry.size);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), entry.index, 0),
                                                                  zip_fclose);
    std::string bytes(entry.size + 1, '\0');  // the checksum is verified by reading past the end
    if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) - 1)
      throw damaged_workbook(part + " cannot be unpacked");
    const auto parsed =
        document.load_buffer(bytes.data(), entry.size, pugi::parse_default | pugi::parse_ws_pcdata_single);
    if (!parsed) throw damaged_workbook(fmt::format("{}: {}", part, parsed.description()));
    return document.document_element();
  }

 private:
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  std::size_t unpacked_ = 0;
};

/// The text of a string that may be in several runs. Control characters are written as _x000D_ there.
std::string rich_text(Xml string) {
  std::string runs = child_of(string, "t").child_value();
  each_child(string, "r", [&](Xml run) { runs += child_of(run, "t").child_value(); });
  std::string text;
  for (std::string_view rest = runs; !rest.empty();) {
    const bool escape = rest.size() >= 7 && rest[6] == '_';
    const bool control = escape && (rest.starts_with("_x000") || rest.starts_with("_x001"));
    text += control ? ' ' : rest[0];
    rest.remove_prefix(control || (escape && rest.starts_with("_x005F")) ? 7 : 1);
  }
  return text;
}

class SheetReader {
 public:
  SheetReader(ZipArchive& zip, Xml workbook) {
    styles_.counts_from_1904 = child_of(workbook, "workbookPr").attribute("date1904").as_bool();
    pugi::xml_document document;
    each_child(zip.load("xl/sharedStrings.xml", document), "si",
               [&](Xml string) { strings_.push_back(rich_text(string)); });
    const Xml styles = zip.load("xl/styles.xml", document);
    each_child(child_of(styles, "numFmts"), "numFmt", [&](Xml format) {
      styles_.define_format(format.attribute("numFmtId").as_int(), format.attribute("formatCode").value());
    });
    each_child(child_of(styles, "cellXfs"), "xf",
               [&](Xml style) { styles_.add_style(style.attribute("numFmtId").as_int()); });
  }

  void read(Xml worksheet, Sheet& sheet) {
    each_child(child_of(worksheet, "sheetData"), "row", [&](Xml row) {
      if (!row.first_child()) return;
      bytes_ += sheet.start_row(row.attribute("r").as_uint());
      last_column_ = 0;
      each_child(row, "c", [&](Xml cell) { add(cell, sheet); });
      check_unpacked_size(bytes_);
    });
  }

 private:
  [[nodiscard]] std::string value_of(Xml cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = child_of(cell, "v").text();
    if (type == "inlineStr") return rich_text(child_of(cell, "is"));
    if (value.empty()) return {};
    if (type == "b") return value.as_bool() ? "TRUE" : "FALSE";
    if (type == "s") {
      if (value.as_uint() >= strings_.size()) throw damaged_workbook("a cell's text is missing");
      return strings_[value.as_uint()];
    }
    const std::size_t style = cell.attribute("s").as_uint();
    const double number = value.as_double();
    if (type != "n" || !(std::abs(number) < 0x1p53)) return value.get();
    return styles_.text_of(number, style);
  }

  void add(Xml cell, Sheet& sheet) {
    Index column = 0;
    for (const char* letter = cell.attribute("r").value(); *letter >= 'A' && *letter <= 'Z'; ++letter)
      column = std::min<Index>(26 * column + *letter - 'A' + 1, kMaxColumns + 1);
    last_column_ = std::max(column, last_column_ + 1);
    check_unpacked_size(bytes_ += sheet.add(last_column_, value_of(cell)));
  }

  NumberStyles styles_;
  std::vector<std::string> strings_;

  Index last_column_ = 0;
  std::size_t bytes_ = 0;
};

std::vector<Sheet> zipped_sheets(std::string_view archive) {
  ZipArchive zip(archive);
  pugi::xml_document index;
  const Xml workbook = zip.load("xl/workbook.xml", index);
  if (!workbook) {
    throw InputError(
        "this is a ZIP archive, or a document other than an .xlsx workbook; unpack it, or save it as CSV");
  }
  pugi::xml_document document;
  std::map<std::string, std::string> parts;
  each_child(zip.load("xl/_rels/workbook.xml.rels", document), "Relationship", [&](Xml link) {
    const std::string target = link.attribute("Target").value();
    parts[link.attribute("Id").value()] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
  });
  SheetReader reader(zip, workbook);
  std::vector<Sheet> sheets;
  each_child(child_of(workbook, "sheets"), "sheet", [&](Xml entry) {
    const bool is_hidden = std::string_view(entry.attribute("state").as_string("visible")) != "visible";
    const auto id = entry.find_attribute([](pugi::xml_attribute one) { return has_name(one.name(), "id"); });
    const Xml worksheet = zip.load(parts[id.value()], document);
    if (!worksheet) throw damaged_workbook("a sheet is missing");
    reader.read(worksheet, sheets.emplace_back(Sheet{one_line(entry.attribute("name").value()), is_hidden}));
  });
  return sheets;
}

std::string all_text(Xml node) {
  std::string text;
  for (const pugi::xpath_node& part : node.select_nodes(".//text()")) text += part.node().value();
  return text;
}

/// CMT exports a sheet for each track, with a title of its own and perhaps further columns. So their titles
/// are left out, and they belong together whatever their headers hold besides.
void recognise_track(Sheet& sheet) {
  const auto header = std::ranges::find_if(sheet.rows, [](const auto& row) { return row.first > 1; });
  if (header == sheet.rows.end()) return;
  sheet.is_track = header->second.starts_with(csv_cell("Paper ID")) &&
                   header->second.find(csv_cell("Paper Title")) != std::string::npos;
  if (sheet.is_track) std::fill(sheet.rows.begin(), header, std::pair<Index, std::string>());
}

std::vector<Sheet> xml_sheets(std::string_view text) {
  check_unpacked_size(text.size());
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed)
    throw damaged_workbook(parsed.description());
  std::vector<Sheet> sheets;
  std::size_t bytes = 0;
  each_child(document.document_element(), "Worksheet", [&](Xml worksheet) {
    Sheet& sheet = sheets.emplace_back(Sheet{one_line(worksheet.attribute("ss:Name").value())});
    each_child(child_of(worksheet, "Table"), "Row", [&](Xml row) {
      check_unpacked_size(bytes += sheet.start_row(row.attribute("ss:Index").as_uint()));
      Index column = 0;
      each_child(row, "Cell", [&](Xml cell) {
        column = std::max<Index>(column + 1, cell.attribute("ss:Index").as_uint());
        check_unpacked_size(bytes += sheet.add(column, all_text(child_of(cell, "Data"))));
        column += cell.attribute("ss:MergeAcross").as_uint();
      });
    });
  });
  return sheets;
}

std::vector<Sheet> sheets_of(std::string_view bytes) {
  if (bytes.starts_with(kZipMark)) return zipped_sheets(bytes);
  return bytes.starts_with(kBinaryWorkbookMark) ? binary_sheets(bytes) : xml_sheets(bytes);
}

}  // namespace

bool may_be_workbook(std::string_view head) {
  constexpr std::size_t kHeadBytes = 1024;
  head = head.substr(0, kHeadBytes);
  return head.starts_with(kZipMark) || head.starts_with(kBinaryWorkbookMark) ||
         (head.find('<') <= 3 &&
          head.find("urn:schemas-microsoft-com:office:spreadsheet") != std::string_view::npos);
}

Workbook read_workbook(const std::filesystem::path& name, std::string_view bytes) try {
  std::vector<Sheet> sheets = sheets_of(bytes);
  std::erase_if(sheets, [](const Sheet& sheet) { return sheet.cells == 0; });
  if (sheets.empty()) return {};
  std::ranges::for_each(sheets, recognise_track);
  const Sheet& fullest = *std::ranges::max_element(sheets, {}, &Sheet::cells);
  Workbook workbook{.sheet = fullest.name};
  const auto others = std::ranges::stable_partition(
      sheets,
      [first_row = fullest.first_row()](const Sheet& sheet) { return sheet.first_row() == first_row; });
  for (const Sheet& sheet : others) workbook.unread.push_back(sheet.name);
  sheets.erase(others.begin(), others.end());
  if (const auto hidden = std::ranges::find_if(sheets, &Sheet::is_hidden); hidden != sheets.end()) {
    throw InputError(fmt::format(
        "the sheet '{}' is hidden, and may hold the data; unhide it to have it read, or delete it",
        hidden->name));
  }

  Index widest = 1;
  for (const Sheet& sheet : sheets) {
    for (const auto& [width, line] : sheet.rows) widest = std::max(widest, width);
  }
  for (const Sheet& sheet : sheets) {
    for (const auto& [width, line] : sheet.rows) {
      workbook.csv.append(line).append(width == 0 ? 0 : widest - width, ',') += '\n';
      check_unpacked_size(workbook.csv.size());
    }
  }
  return workbook;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", name.string(), error.what()));
}

}  // namespace carl
