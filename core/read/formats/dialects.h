// What each source calls the fields of a paper, and how it writes them.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/model/mention.h"

namespace carl {

enum class Field {
  id,
  doi,
  title,
  abstract,
  authors,
  author_ids,
  venue,
  year,
  references,
  subtitle,
  inverted_abstract,
  groups,  ///< authors that are no people
  orcids,  ///< each after its author's name
  venue_id,
  event,     ///< the venue, where that is empty
  citation,  ///< holds the venue, where that has no key
  volume,
  page,
  // Of the rest, only affiliations and keywords are read of records that are no submissions.
  given_name,  ///< of the one author on a row
  surname,
  track,
  reviews_needed,
  affiliations,        ///< from here on, lists with an item on each line
  affiliated_authors,  ///< each author in turn, with their affiliations
  status,              ///< and decision
  deleted,             ///< flags
  more_authors,
  emails,
  conflicts,
  collaborators,
  keywords,
};
inline constexpr std::size_t kFields = static_cast<std::size_t>(Field::keywords) + 1;
/// In data.columns, of the first fields.
inline constexpr auto kFieldNames = std::to_array<std::string_view>(
    {"id", "doi", "title", "abstract", "authors", "author_ids", "venue", "year", "references"});

/// How a list is written as one text.
enum class ListStyle {
  by_column,     ///< as a sample of the column shows
  items,         ///< at line ends or, with none, at semicolons
  scopus,        ///< "Roe, Jane (571); ...", and references that each run on until their year
  commas,        ///< "Jane Roe,Bo Wu"
  run_together,  ///< "Jane RoeBo Wu"
  bibtex,        ///< "Roe, Jane and Wu, Bo"
};

enum class Markup { none, html, tex };

inline constexpr std::string_view kHotCrp = "HotCRP";
inline constexpr std::string_view kEasyChair = "EasyChair";
inline constexpr std::string_view kCmt = "CMT";
inline constexpr std::string_view kOpenReview = "OpenReview";

struct Dialect {
  std::string_view name;
  /// The keys or columns that tell it. A bar separates alternatives, and + joins those that must all be
  /// there. A ! marks one that must not be, and = one that must be spelt exactly so.
  std::string_view signs;
  /// For each field, its keys between bars, best first. In JSON a full stop leads into an object. After a
  /// key, <MARK takes the text before the mark, >MARK the text after it, and @ names the source of an id. A *
  /// stands for the keys that column_words.h recognises, and ~PART for the unused ones that hold the part and
  /// are not about reviewers. In that, # stands for a closing number.
  std::vector<std::pair<Field, std::string_view>> keys;
  bool has_plain_keys = true;  ///< whether those of plain_dialect follow its own
  std::string_view paper_ids = kOwnIds;
  std::string_view author_ids = kOwnIds;
  ListStyle authors = ListStyle::by_column;
  ListStyle references = ListStyle::by_column;
  Markup markup = Markup::none;
  bool has_notices = false;      ///< of copyright, at the end of abstracts
  bool has_free_dates = false;   ///< one that holds no year is then no fault
  bool has_stray_bytes = false;  ///< that are not valid text
};

/// CARL's own JSON, and any table that no known source wrote.
const Dialect& plain_dialect();

// In each list, the first whose signs fit applies, and the last has none.

/// For tables and JSON, which are often saved as each other.
std::span<const Dialect> keyed_dialects();
/// Those of the conference systems, and then the same.
std::span<const Dialect> submission_dialects();
std::span<const Dialect> bibtex_dialects();

/// The keys of the fields that only submissions have, in any dialect.
const Dialect& submission_keys();

const Dialect& web_of_science_dialect();
const Dialect& ris_dialect();
const Dialect& medline_dialect();
const Dialect& refworks_dialect();

}  // namespace carl
