// A model's nodes, as readers of new records and searches look them up.
#pragma once

#include <memory>

#include "core/model/hash_index.h"
#include "core/model/mention.h"
#include "core/read/names/homonyms.h"
#include "core/read/names/spelling.h"

namespace carl {

/// Each index is made when it is first needed. Threads may share this. A type must be the network's.
class KnownNodes {
 public:
  /// The network must outlive this.
  explicit KnownNodes(const Topology& network);
  /// The same, with the indexes that a model's folder may hold.
  KnownNodes(const Topology& network, StoredIndexes& stored);

  [[nodiscard]] const Topology& network() const { return *network_; }
  [[nodiscard]] const NodeSet& nodes(std::string_view type) const { return network_->nodes[number_of(type)]; }

  /// The row with exactly this id, or kNoRow.
  [[nodiscard]] Row find(TypeId type, std::string_view id) const;
  [[nodiscard]] Row find(std::string_view type, std::string_view id) const {
    return find(number_of(type), id);
  }
  /// The rows that have this as a merged id, a DOI or an ORCID.
  [[nodiscard]] std::vector<Row> find_merged(std::string_view type, std::string_view id) const;
  /// The row with this id or else the first of those, or kNoRow.
  [[nodiscard]] Row find_any(std::string_view type, std::string_view id) const;

  /// The authors or venues with a name that may be the same as this one or fit it, and perhaps a few more.
  [[nodiscard]] std::vector<Row> spelt_near(std::string_view type, const Spelling& name) const;
  /// Of those, the ones that are at least so alike.
  [[nodiscard]] std::vector<Row> spelt_like(std::string_view type, std::string_view name,
                                            Likeness least) const;

  /// Every node that this may be, where missing one costs more than a doubtful one does: see Homonyms. An id
  /// or an ORCID that the network has under a name that fits rules out the nodes with another of its kind.
  [[nodiscard]] std::vector<Row> may_be(std::string_view type, const Mention& named) const;

  [[nodiscard]] std::span<const Row> papers_of(Row author) const {
    return linked(kAuthorType, kPaperType)[author];
  }
  /// Its authors or its venues.
  [[nodiscard]] std::span<const Row> of_paper(std::string_view type, Row paper) const {
    return linked(kPaperType, type)[paper];
  }

 private:
  struct SharedHomonyms {
    InterruptibleMutex asking;
    Homonyms homonyms;
  };
  struct Indexes {
    Lazy<HashIndex> ids, merged, spellings;
    Lazy<std::unique_ptr<SharedHomonyms>> homonyms;
    std::vector<Lazy<Ragged<Row>>> links;  ///< by the type that they lead to
  };

  void add_indexes(StoredIndexes& stored);
  [[nodiscard]] TypeId number_of(std::string_view type) const {
    return network_->types.find(std::string(type));
  }
  [[nodiscard]] const Ragged<Row>& linked(std::string_view from, std::string_view to) const {
    return *indexes_[number_of(from)].links[number_of(to)];
  }

  const Topology* network_;
  std::vector<Indexes> indexes_;  ///< by type
};

/// How the names of authors or of venues are read.
inline auto spelling_for(std::string_view type) {
  return type == kVenueType ? Spelling::of_venue : Spelling::of_person;
}

}  // namespace carl
