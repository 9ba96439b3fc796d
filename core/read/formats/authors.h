// From a record's cells to its authors.
#pragma once

#include "core/read/formats/cells.h"
#include "core/read/names/author_list.h"

namespace carl {

/// An author of a record. The name may be empty, and so may the rest.
struct ListedAuthor : WrittenAuthor {
  std::string id, orcid;
};

std::vector<ListedAuthor> listed(std::vector<WrittenAuthor> authors);
/// For a format that has a list of its own, in which each name may still have notes.
std::vector<ListedAuthor> listed(std::vector<Mention> people);

/// By their places. Either list may be the shorter.
void give_ids(std::vector<std::string> ids, std::vector<ListedAuthor>& authors);

/// Gives the paper its authors, with their ids and ORCIDs, and the affiliations and addresses that stand
/// beside their names. Throws InputError.
void add_authors(Cells& cells, const PlainRows& columns, Paper& paper);

}  // namespace carl
