#include "core/io/other_formats.h"

#include <fmt/format.h>

#include <array>

#include "sampler/schema.h"

namespace carl {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  std::string_view mark;
  std::string_view name;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view kUnpack = "unpack it, or pack it with gzip";
constexpr std::string_view kConvert = "convert it to CSV";
constexpr std::string_view kThroughPython = "convert it to CSV, or give it as a data frame in Python";
constexpr std::string_view kExport = "export the records as RIS, BibTeX or CSV";

constexpr auto kBinaryFormats = std::to_array<OtherFormat>({
    {"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one with a password", "save it as .xlsx or CSV"},
    {"PAR1\x15", "Parquet", kThroughPython},
    {"ARROW1\0"sv, "Arrow or Feather", kThroughPython},
    {"SQLite format 3\0"sv, "an SQLite database", "export a table as CSV"},
    {"\x89HDF", "HDF5", kConvert},
    {"\x93NUMPY", "a NumPy array", kConvert},
    {"\x80\x04\x95", "a Python pickle", kConvert},
    {"\x80\x05\x95", "a Python pickle", kConvert},
    {"X\n\0\0"sv, "R data", kConvert},
    {"RDX3\nX\n", "R data", kConvert},
    {"%PDF-", "a PDF document",
     "give the papers' records, as a database or a reference manager exports them"},
    {"1AY&SY", "packed with bzip2", kUnpack, 4},
    {"\xFD"
     "7zXZ",
     "packed with xz", kUnpack},
    {"\x28\xB5\x2F\xFD", "packed with Zstandard", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", "unpack it"},
    {"Rar!\x1A", "a RAR archive", "unpack it"},
    {"\0ustar"sv, "a tar archive", "unpack it, or give <(tar -xzOf FILE)", 256},
});

/// In any letter case, after any white space.
constexpr auto kTextFormats = std::to_array<OtherFormat>({
    {"<!doctype html", "a web page", "download the data itself"},
    {"<html", "a web page", "download the data itself"},
    {"<?xml", "XML", "export the data as CSV or, if it is a bibliography, as RIS, BibTeX or MEDLINE"},
    {"<!doctype", "XML", kExport},
    {"<PubmedArticle", "PubMed's XML", "save the records in the format PubMed"},
    {"<rdf:", "RDF", kExport},
    {"<graphml", "GraphML", "export its nodes and edges as CSV"},
    {"<gexf", "GEXF", "export its nodes and edges as CSV"},
    {"graph [", "GML", "export its nodes and edges as CSV"},
    {"*Vertices ", "a Pajek network", "export its nodes and edges as CSV"},
    {"%%MatrixMarket", "a Matrix Market file",
     "remove its lines up to that of the sizes, to leave an edge list"},
    {"{\\rtf", "an RTF document", kExport},
    {"%0 ", "EndNote's tagged format", kExport},
    {"RT Journal", "RefWorks' tagged format", kExport},
    {"RT Book", "RefWorks' tagged format", kExport},
    {"RT Conference", "RefWorks' tagged format", kExport},
});

}  // namespace

void refuse_other_formats(TextFile& file) {
  const auto refuse = [&](const OtherFormat& format) {
    throw error_at(file.path(), 1,
                   fmt::format("this is {}, which CARL does not read; {}", format.name, format.remedy));
  };
  const std::string_view bytes = file.first_bytes();
  for (const OtherFormat& format : kBinaryFormats) {
    if (bytes.size() > format.offset && bytes.substr(format.offset).starts_with(format.mark)) refuse(format);
  }
  const std::string_view text = trim(file.peek(1024));
  for (const OtherFormat& format : kTextFormats) {
    if (same_name(text.substr(0, format.mark.size()), format.mark)) refuse(format);
  }
}

}  // namespace carl
