// The indexes over a model that its folder holds, so that a search need make none.
#pragma once

#include <map>

#include "core/model/arcs.h"
#include "core/model/compact_vectors.h"
#include "core/model/keywords.h"
#include "core/model/model.h"
#include "core/model/node_facts.h"
#include "core/network/known.h"
#include "core/network/name_index.h"

namespace carl {

/// Each index is mapped from its file or, where there is none, made when it is first asked for. Threads may
/// share this.
class SearchIndex {
 public:
  /// The model must outlive this. The files are those that it was mapped from, if any.
  explicit SearchIndex(const Model& model, int threads = 1, MappedFiles files = {});
  SearchIndex(const SearchIndex&) = delete;
  SearchIndex& operator=(const SearchIndex&) = delete;

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const StoredIndexes& stored() const { return stored_; }

  [[nodiscard]] const KnownNodes& known() const { return known_; }
  [[nodiscard]] std::optional<NodeId> find(TypeId type, std::string_view id) const;
  [[nodiscard]] const NameIndex& names(TypeId type) const { return *names_[type]; }

  [[nodiscard]] const Arcs& arcs() const { return *arcs_; }
  /// By node.
  [[nodiscard]] const Checked<NodeHistory>& histories() const { return *histories_; }
  /// By the model's word or by the degrees, as a preset that trains hubs like other nodes names none.
  [[nodiscard]] bool is_hub(TypeId type) const;
  /// See Model::is_document.
  [[nodiscard]] bool is_document(TypeId type) const { return documents_[type]; }

  /// The type must have text.
  [[nodiscard]] const Keywords& keywords(TypeId type) const { return *keywords_.at(type); }
  [[nodiscard]] const CompactVectors& compact_vectors(TypeId type) const { return *compact_vectors_[type]; }
  [[nodiscard]] const CompactVectors& compact_sentences(TypeId type) const {
    return *compact_sentences_[type];
  }

 private:
  void add_keywords(TypeId type);

  const Model* model_;
  StoredIndexes stored_;
  KnownNodes known_;
  Lazy<Arcs> arcs_;
  Lazy<Checked<NodeHistory>> histories_;
  Lazy<Checked<TypeId>> hubs_;
  // By type.
  std::vector<bool> documents_;
  std::vector<Lazy<NameIndex>> names_;
  std::vector<Lazy<CompactVectors>> compact_vectors_, compact_sentences_;
  std::map<TypeId, Lazy<Keywords>> keywords_;
};

}  // namespace carl
