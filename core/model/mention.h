// The ways in which records name a node, which a model keeps so that later records find the same node.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/network.h"

namespace carl {

// The types of a bibliography.
inline constexpr std::string_view kAuthorType = "author";
inline constexpr std::string_view kPaperType = "paper";
inline constexpr std::string_view kVenueType = "venue";
inline constexpr std::string_view kWorkType = "reference";  ///< see OutsideWorks

// Sources of ids that are no database.
inline constexpr std::string_view kOwnIds = "own";    ///< the user's, or those of an unknown source
inline constexpr std::string_view kFileKeys = "key";  ///< mean something in one file only, as BibTeX's do
inline constexpr std::string_view kAliasedIds = "aliases";  ///< given by data.aliases
inline constexpr std::string_view kDois = "doi";

/// An author, a venue or a paper, as one record names it.
struct Mention {
  std::string id;  ///< where the record gives none, the name
  std::string name;
  std::string source;  ///< of the id; empty if the record gives none
  std::string orcid;

  auto operator<=>(const Mention&) const = default;
};

struct MentionHash {
  std::size_t operator()(const Mention& mention) const {
    constexpr std::hash<std::string> kHash;
    return kHash(mention.id) + (31 * kHash(mention.name)) + kHash(mention.orcid);
  }
};

/// The database that an id's prefix shows, or else `otherwise`.
std::string_view source_of(std::string_view id, std::string_view otherwise);

/// Every way in which the node was named.
std::vector<Mention> mentions_of(const NodeSet& nodes, Row row);
/// The column must reach the row. It takes no room for a node whose id and name say everything.
void set_mentions(NodeSet& nodes, Row row, std::vector<Mention> mentions);

/// Gives the node another id, and keeps its mentions.
void set_id(NodeSet& nodes, Row row, std::string id);

/// The node's other ids, each once.
std::vector<std::string> aliases_of(const NodeSet& nodes, Row row);

}  // namespace carl
