// A record whose fields are each one text, as in a table, and how each source writes those.
#pragma once

#include <string>

#include "core/read/papers/paper.h"

namespace carl {

struct Cells {
  std::string id, doi, title, abstract, authors, author_ids, venue, year, references;
  std::string full_names;    ///< of the authors, in exports
  std::string early_access;  ///< a date
  std::string volume, page;
};

// These throw InputError for a bad record.
Paper scopus_paper(const Cells& cells);
/// Its lists are split at line ends if they have any, and else at semicolons.
Paper web_of_science_paper(const Cells& cells);

}  // namespace carl
