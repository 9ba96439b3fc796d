// PubMed's XML, and that of DBLP's dump, its pages of people and its search.
#include <algorithm>
#include <array>

#include "core/io/xml_records.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/markup.h"
#include "core/read/formats/reading.h"

namespace carl {
namespace {

/// The text at the first of these paths that has any.
std::string first_text_at(const XmlElement& element, std::initializer_list<std::string_view> paths) {
  for (const std::string_view path : paths) {
    if (const std::string_view text = element.text_of(path); !text.empty()) return std::string(text);
  }
  return {};
}

std::string lines_at(const XmlElement& element, std::string_view path) {
  std::string lines;
  for (const XmlElement* one : element.all(path)) lines += one_line(one->text) + '\n';
  return lines;
}

/// That of the first element at the path whose attribute has this value.
std::string text_where(const XmlElement& element, std::string_view path, std::string_view key,
                       std::string_view value) {
  for (const XmlElement* one : element.all(path)) {
    if (one->attribute(key) == value) return std::string(one->text);
  }
  return {};
}

void add_pubmed_author(const XmlElement& author, Cells& cells) {
  if (author.attribute("ValidYN") == "N") return;  // a spelling that an erratum has corrected
  std::string name = first_text_at(author, {"LastName", "CollectiveName"});
  for (const std::string& part :
       {first_text_at(author, {"ForeName", "Initials"}), first_text_at(author, {"Suffix"})})
    name += part.empty() ? "" : ", " + part;
  const std::string identifier = text_where(author, "Identifier", "Source", "ORCID");
  std::string_view link = identifier;
  cells.people->push_back({.name = one_line(name), .orcid = take_orcid(link)});
  for (const XmlElement* place : author.all("AffiliationInfo/Affiliation"))
    cells.affiliated.emplace_back(one_line(name), one_line(place->text));
}

/// A paper or a chapter.
Cells pubmed_cells(const XmlElement& record) {
  const auto citations = record.all(record.name == "PubmedArticle" ? "MedlineCitation" : "BookDocument");
  const XmlElement& citation = citations.empty() ? record : *citations.front();
  const auto articles = citation.all("Article");
  const XmlElement& article = articles.empty() ? citation : *articles.front();
  static const Dialect dialect{
      .name = "PubMed's XML", .authors = ListStyle::items, .markup = Markup::html, .has_notices = true};
  Cells cells{.dialect = &dialect, .id_source = "pubmed"};
  cells[Field::id] = citation.text_of("PMID");
  cells[Field::doi] = text_where(record, "PubmedData/ArticleIdList/ArticleId", "IdType", "doi");
  if (cells[Field::doi].empty()) cells[Field::doi] = text_where(article, "ELocationID", "EIdType", "doi");
  cells[Field::title] = first_text_at(article, {"ArticleTitle", "VernacularTitle", "Book/BookTitle"});
  cells[Field::abstract] = lines_at(article, "Abstract/AbstractText");
  if (cells[Field::abstract].empty())
    cells[Field::abstract] = lines_at(citation, "OtherAbstract/AbstractText");
  cells[Field::venue] =
      first_text_at(article, {"Journal/Title", "Journal/ISOAbbreviation", "Book/BookTitle"});
  cells[Field::year] =
      first_text_at(article, {"Journal/JournalIssue/PubDate/Year", "Journal/JournalIssue/PubDate/MedlineDate",
                              "ArticleDate/Year", "Book/PubDate/Year"});
  cells[Field::volume] = article.text_of("Journal/JournalIssue/Volume");
  cells[Field::page] = first_text_at(article, {"Pagination/StartPage", "Pagination/MedlinePgn"});
  cells[Field::keywords] = lines_at(citation, "KeywordList/Keyword") +
                           lines_at(citation, "MeshHeadingList/MeshHeading/DescriptorName");
  cells.people.emplace();
  for (const XmlElement* author : article.all("AuthorList/Author")) add_pubmed_author(*author, cells);
  cells.cited.emplace();
  for (const XmlElement* reference : record.all("PubmedData/ReferenceList/Reference")) {
    std::string text = text_where(*reference, "ArticleIdList/ArticleId", "IdType", "pubmed");
    if (text.empty()) text = text_where(*reference, "ArticleIdList/ArticleId", "IdType", "doi");
    cells.cited->push_back(one_line(text.empty() ? reference->text_of("Citation") : text));
  }
  return cells;
}

Cells dblp_cells(const XmlElement& record) {
  static const Dialect dialect{
      .name = "DBLP's XML", .author_ids = "dblp", .authors = ListStyle::items, .markup = Markup::html};
  Cells cells{.dialect = &dialect, .id_source = "dblp"};
  cells[Field::id] = record.name == "info" ? record.text_of("key") : record.attribute("key");
  cells[Field::doi] = record.text_of("doi");
  for (const XmlElement* link : record.all("ee")) {
    if (cells[Field::doi].empty() && link->text.find("doi.org/") != std::string_view::npos)
      cells[Field::doi] = link->text;
  }
  cells[Field::title] = record.text_of("title");
  cells[Field::venue] = first_text_at(record, {"journal", "booktitle", "venue"});
  cells[Field::year] = record.text_of("year");
  cells[Field::volume] = record.text_of("volume");
  cells[Field::page] = record.text_of("pages");
  cells.people.emplace();
  for (const char* path : {"author", "authors/author", "editor"}) {
    if (!cells.people->empty()) break;
    for (const XmlElement* author : record.all(path)) {
      std::string_view link = author->attribute("orcid");
      cells.people->push_back(
          {std::string(author->attribute("pid")), without_html(author->text), "", take_orcid(link)});
    }
  }
  cells.cited.emplace();
  for (const XmlElement* cited : record.all("cite")) {
    if (cited->text != "...") cells.cited->push_back(one_line(cited->text));  // a work that DBLP lacks
  }
  return cells;
}

/// The name of the first element.
std::string_view root_of(std::string_view head) {
  if (!trim(head).starts_with('<')) return {};
  for (std::size_t at = head.find('<'); at != std::string_view::npos; at = head.find('<', at + 1)) {
    const std::string_view rest = head.substr(at + 1);
    if (rest.starts_with("!--")) at = std::min(head.find("-->", at), head.size());
    if (!rest.starts_with('?') && !rest.starts_with('!'))
      return rest.substr(0, rest.find_first_of(" \t\r\n/>"));
  }
  return {};
}

}  // namespace

bool is_xml_bibliography(std::string_view head) {
  const std::string_view root = root_of(head);
  return root.starts_with("Pubmed") || root.starts_with("dblp") ||
         (root == "result" && head.find("<hits") != std::string_view::npos);
}

std::string_view read_xml_papers(Reading& reading) {
  static constexpr auto kDblpPapers =
      std::to_array<std::string_view>({"article", "inproceedings", "proceedings", "book", "incollection",
                                       "phdthesis", "mastersthesis", "data", "info"});
  const auto is_pubmed = [](std::string_view name) {
    return name == "PubmedArticle" || name == "PubmedBookArticle";
  };
  const auto opens_record = [&](std::string_view name, std::string_view parent) {
    return is_pubmed(name) || parent == "PubmedArticleSet" || parent == "dblp" || parent == "r" ||
           (parent == "hit" && name == "info");
  };
  read_xml_records(reading.file(), opens_record, [&](const XmlElement& record, Index line) {
    if (!is_pubmed(record.name) && std::ranges::count(kDblpPapers, record.name) == 0)
      return reading.keys().pass_over(record.name == "www" ? "the pages of people" : "the other elements");
    Cells cells = is_pubmed(record.name) ? pubmed_cells(record) : dblp_cells(record);
    cells.line = line;
    reading.add(std::move(cells));
  });
  return "XML";
}

}  // namespace carl
