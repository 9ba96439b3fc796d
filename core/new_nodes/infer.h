// Vectors for new nodes, with the model frozen.
#pragma once

#include "core/io/npy.h"
#include "core/new_nodes/new_content.h"
#include "core/new_nodes/placement.h"
#include "encoder/sentence_encoder.h"

namespace carl {

struct Embedding {
  NewRecords records;
  /// By type name: every new node, and every node with a record of its own that the encoder reads, which is
  /// embedded afresh even if the model has it.
  VectorsByType vectors;
};

/// Some nodes of new records, with a vector for each.
struct EncodedNodes;

/// Keeps what repeated calls share. The index must outlive it.
class Embedder {
 public:
  Embedder(const RunContext& context, const ModelIndex& index);

  /// A node with a record comes from its text, its features and its edges to the model's nodes, and so does
  /// not depend on the other new nodes. The rest, and any for which that gives nothing, are placed by their
  /// edges. A node that none of this reaches gets zeros, and a warning.
  Embedding embed(const Network& fresh, const FeatureFiles& features = {},
                  Placement method = Placement::peers);
  Embedding embed(NewRecords records, const FeatureFiles& features, Placement method);

  /// Only the nodes with records; the others keep zeros.
  Embedding embed_records(const Network& fresh, const FeatureFiles& features = {});
  /// A row for each text.
  struct TextVectors {
    HostMatrix vectors;    ///< zero where the encoder knows no word of the text
    HostMatrix sentences;  ///< empty in a model with no pretrained encoder, and zero for a text with no word
  };
  /// Those of new nodes with these texts and no edges.
  TextVectors text_vectors(std::span<const std::string> texts, TypeId type);
  /// The vector of one. Throws InputError where that is zero.
  std::vector<float> embed_text(const std::string& text, TypeId type);

  /// Reads the pretrained encoder now, if the model has one, so that no text waits for it.
  void prepare();

 private:
  HostMatrix sentence_vectors(std::span<const std::string> texts);
  /// Makes them the last set of features.
  void add_sentences(Features sentences, Content& content) const;
  /// Enters the sentence vectors in `records`, and warns of records that give an old id to another title.
  Content content_of(NewRecords& records, const FeatureFiles& features);
  /// The finished encodings of the nodes that `wanted` accepts. Those of new nodes are entered in `records`.
  EncodedNodes encode(const Content& content, const std::function<bool(NodeId)>& wanted, NewRecords& records);

  RunContext context_;
  const ModelIndex* index_;
  Translator translate_;
  Encoder encoder_;
  std::optional<SentenceEncoder> sentence_encoder_;
  Placer placer_;
};

/// Embedder::embed, once.
VectorsByType embed(const RunContext& context, const Model& model, const Network& fresh,
                    const FeatureFiles& features, Placement method = Placement::peers);

/// The type that free text is taken to be of: `requested` if it has text, or else the first that has. Throws
/// InputError if the model has no text.
TypeId text_type(const Model& model, const std::string& requested);

}  // namespace carl
