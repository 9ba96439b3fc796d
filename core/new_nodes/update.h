// From a revision of a model's network to the updated model, without training.
#pragma once

#include "core/network/revision/revision.h"
#include "core/new_nodes/infer.h"

namespace carl {

struct UpdateOptions {
  Placement method = Placement::peers;
  FeatureFiles features{};
  bool embeds_known = false;  ///< whether `vectors` also has the given records that the model holds already
  int threads = 1;
};

/// New nodes and replaced records get the vectors that the embedder gives them. No other vector changes.
class Update {
 public:
  /// The embedder and the index are over the model that was revised.
  Update(Revision revision, Embedder& embedder, const ModelIndex& index, const UpdateOptions& options);
  Update(const Update&) = delete;
  Update& operator=(const Update&) = delete;

  /// What was embedded. Its network has only those nodes and their neighbours.
  Embedding& embedding() { return *embedding_; }

  /// Takes that same model, or a copy of it. Call it once.
  Model apply(Model model);

 private:
  void choose_subjects(const Model& model, bool embeds_known);
  void carry_vectors(Model& model) const;
  void carry_texts(TypeId type, Model& model);
  void carry_topics(Topics& topics) const;

  Revision revision_;
  int threads_;
  std::vector<bool> renewed_;  ///< by node of the revision, the old ones that get new vectors
  Network subjects_;
  std::vector<NodeId> subject_of_;  ///< by node of the revision, or kNoNode
  std::optional<Embedding> embedding_;
};

/// Takes out of the vocabulary the words that no text has any more.
void forget_unused_words(Model& model);

}  // namespace carl
