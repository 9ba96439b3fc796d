// Where a table of edges has its header and its columns, and of which types its ends are.
#pragma once

#include "core/config/config.h"
#include "core/read/tables/columns.h"

namespace carl::tables {

/// The places in EdgeLayout::columns.
enum EdgeColumn : std::size_t { kFirstEnd, kSecondEnd, kWeight, kTime, kRelation };

struct EdgeLayout {
  TableHeader header;
  std::vector<Column> columns;
  std::string from, to;  ///< the types
};

/// `entry` is the table's name in data.edges. Takes nothing from the file. Throws InputError for a table that
/// could be read as a wrong graph.
EdgeLayout layout_of_edges(TextFile& file, const std::string& entry, const EdgeTable& table);

/// A name of letters, digits and _, as types and relations need. Texts that differ only in punctuation get
/// one name.
std::string safe_name(std::string_view text);

}  // namespace carl::tables
