// The records that a network is built from. A model keeps them, so that an update can build it again.
#pragma once

#include <optional>

#include "core/model/dictionary.h"
#include "core/model/mention.h"

namespace carl {

/// An author or a venue in one record.
struct Listing {
  int mention = 0;    ///< its number in a MentionTable
  Row node = kNoRow;  ///< that the last build took it for
};

struct Affiliation {
  int author = -1;  ///< a place among the record's authors, or -1 if the record does not say whose it is
  int text = 0;     ///< its number in Records::phrases
  bool operator==(const Affiliation&) const = default;
};

/// One record of a paper, as it was read, with numbers in place of the texts that records share.
struct Record {
  std::string id, source, doi, title, abstract, place;  ///< as in Paper
  std::optional<float> year;
  std::vector<Listing> authors;
  std::vector<Listing> venue;  ///< one or none
  std::vector<int> references;
  std::vector<int> keywords;
  std::vector<Affiliation> affiliations;
  std::vector<Mention> other_ids;  ///< of records that it stands for, which are gone
  Index min_venue_papers = 0;      ///< the filter under which it was given
  bool cites_in_words = false;
  /// It was made from a node, and not read. Two such records are never merged, unless aliases say so.
  bool settled = false;
  bool abstract_is_text = false;  ///< whether the paper's text is the abstract alone, with no title before it
  /// A build has moved its title and abstract into its paper's text, from which `unpack` takes them back.
  bool lends_text = false;
  Row paper = kNoRow;  ///< from the last build; kNoRow for a record that a filter holds back
};

/// How the records name authors, or how they name venues.
struct MentionTable {
  /// Mentions of one group are one node, and two groups are never merged. Most mentions have the group -1.
  [[nodiscard]] int group_of(int mention) const {
    return mention < std::ssize(groups) ? groups[mention] : -1;
  }

  /// Makes a group of a node's mentions, under the number of its row.
  void settle(const NodeSet& nodes, Row row);

  Dictionary<Mention, MentionHash> mentions;
  std::vector<int> groups;  ///< by mention; it may end early
};

/// What the last build took a reference for.
struct CitedNode {
  Row paper = kNoRow;
  Row work = kNoRow;     ///< among the outside works
  bool settled = false;  ///< it was made from an outside work, which stays apart from other settled nodes
};

/// A row of an edge table that names a node which has no row of its own yet.
struct WaitingEdge {
  int relation = 0;
  std::string from, to;
  float weight = 1;
  float time = kNoTime;
};

/// The nodes and edges of tables are their own records, so only what the network cannot show is here.
struct Records {
  /// Forgets the mentions, references and phrases that no record has.
  void drop_unused();

  std::vector<Record> papers;
  MentionTable authors, venues;
  Dictionary<std::string> references;
  std::vector<CitedNode> cited;     ///< by reference; it may end early
  Dictionary<std::string> phrases;  ///< affiliations and keywords
  /// By the model's relation, the edges that tables have added to those which `papers` give. It may end
  /// early.
  std::vector<std::vector<Edge>> table_edges;
  std::vector<WaitingEdge> waiting_edges;
};

/// Whether an id from this source means the same in every file.
inline bool is_firm(std::string_view source) {
  return !source.empty() && source != kFileKeys;
}

}  // namespace carl
