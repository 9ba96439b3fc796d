#include "core/io/other_formats.h"

#include <fmt/format.h>

#include <array>

#include "core/text/json.h"
#include "sampler/schema.h"

namespace carl {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  std::string_view mark;
  std::string_view name;
  std::string_view remedy;  ///< with {0} for the path
  std::size_t offset = 0;
};

constexpr std::string_view kUnpack = "unpack it, or pack it with gzip";
constexpr std::string_view kConvert = "convert it to CSV";
constexpr std::string_view kExport = "export the records as RIS, BibTeX or CSV";

constexpr auto kBinaryFormats = std::to_array<OtherFormat>({
    {"PAR1\x15", "Parquet",
     "in Python, use carl.train(papers=pandas.read_parquet({0})), or give it as edges="},
    {"ARROW1\0"sv, "Arrow or Feather",
     "in Python, use carl.train(papers=pandas.read_feather({0})), or give it as edges="},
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
    {"<rdf:", "RDF", kExport},
    {"<graphml", "GraphML", "in Python, use carl.train(edges=networkx.read_graphml({0}))"},
    {"<gexf", "GEXF", "in Python, use carl.train(edges=networkx.read_gexf({0}))"},
    {"<?xml", "XML",
     "of XML, only PubMed's and DBLP's bibliographies are read, so export the data as CSV, RIS or BibTeX"},
    {"<!doctype", "XML", kExport},
    {"graph [", "GML", "in Python, use carl.train(edges=networkx.read_gml({0}))"},
    {"*Vertices ", "a Pajek network", "in Python, use carl.train(edges=networkx.read_pajek({0}))"},
    {"%%MatrixMarket", "a Matrix Market file", "in Python, use carl.train(edges=scipy.io.mmread({0}))"},
    {"{\\rtf", "an RTF document", kExport},
    {"%0 ", "EndNote's tagged format", kExport},
    {"{Reference Type}", "NoteExpress's format", kExport},
});

}  // namespace

void refuse_other_formats(TextFile& file) {
  const auto refuse = [&](const OtherFormat& format) {
    const std::string remedy = replaced(format.remedy, "{0}", json_text(file.path().string()));
    throw error_at(file.path(), 1,
                   fmt::format("this is {}, which CARL does not read; {}", format.name, remedy));
  };
  constexpr std::size_t kHeadBytes = 1024;
  const std::string_view bytes = file.first_bytes();
  for (const OtherFormat& format : kBinaryFormats) {
    if (bytes.size() > format.offset && bytes.substr(format.offset).starts_with(format.mark)) refuse(format);
  }
  const std::string_view text = trim(file.peek(kHeadBytes).substr(0, kHeadBytes));
  for (const OtherFormat& format : kTextFormats) {
    const bool is_root = text.starts_with("<?xml") && format.mark.starts_with('<') &&
                         text.find(format.mark) != std::string_view::npos;
    if (is_root || same_name(text.substr(0, format.mark.size()), format.mark)) refuse(format);
  }
}

}  // namespace carl
