// A model's nodes, as readers of new records and searches look them up.
#pragma once

#include <map>
#include <optional>

#include "core/model/mention.h"
#include "core/read/names/homonyms.h"
#include "core/read/names/spelling.h"

namespace carl {

/// Each index is made when it is first needed. One thread may ask at a time. A type must be the network's.
class KnownNodes {
 public:
  /// The network must outlive this.
  explicit KnownNodes(const Topology& network) : network_(&network), indexes_(network.types.size()) {}

  [[nodiscard]] const Topology& network() const { return *network_; }
  [[nodiscard]] const NodeSet& nodes(std::string_view type) const { return network_->nodes[number_of(type)]; }

  /// The row with exactly this id, or kNoRow.
  Row find(TypeId type, std::string_view id);
  Row find(std::string_view type, std::string_view id) { return find(number_of(type), id); }
  /// The rows that have this as a merged id, a DOI or an ORCID.
  std::vector<Row> find_merged(std::string_view type, std::string_view id);
  /// The row with this id or else the first of those, or kNoRow.
  Row find_any(std::string_view type, std::string_view id);

  /// The authors or venues with a name that may be the same as this one or fit it, and perhaps a few more.
  std::vector<Row> spelt_near(std::string_view type, const Spelling& name);
  /// Of those, the ones that are at least so alike.
  std::vector<Row> spelt_like(std::string_view type, std::string_view name, Likeness least);

  /// Every node that this may be, where missing one costs more than a doubtful one does: see Homonyms. An id
  /// or an ORCID that the network has under a name that fits rules out the nodes with another of its kind.
  std::vector<Row> may_be(std::string_view type, const Mention& named);

  std::span<const Row> papers_of(Row author) { return linked(kAuthorType, kPaperType)[author]; }
  /// Its authors or its venues.
  std::span<const Row> of_paper(std::string_view type, Row paper) { return linked(kPaperType, type)[paper]; }

 private:
  using Hashes = std::vector<std::pair<std::size_t, Row>>;  ///< sorted

  struct Indexes {
    TextMap<Row, std::string_view> ids;
    std::optional<Hashes> merged, spellings;
    std::optional<Homonyms> homonyms;
    std::map<TypeId, Ragged<Row>> links;
  };

  [[nodiscard]] TypeId number_of(std::string_view type) const {
    return network_->types.find(std::string(type));
  }
  const Ragged<Row>& linked(std::string_view from, std::string_view to);

  const Topology* network_;
  std::vector<Indexes> indexes_;  ///< by type
};

/// How the names of authors or of venues are read.
inline auto spelling_for(std::string_view type) {
  return type == kVenueType ? Spelling::of_venue : Spelling::of_person;
}

}  // namespace carl
