// A frozen, pretrained BERT model that gives each text one vector: its sentence vector.
#pragma once

#include <functional>

#include "encoder/subwords.h"
#include "kernels/host_matrix.h"

namespace carl {

/// How the tokens' last states make one vector.
enum class Pooling { first, largest, mean, mean_by_root, mean_by_position, last };

struct SentenceModel {
  [[nodiscard]] Index dim() const { return shape.dim * std::ssize(poolings); }

  Subwords subwords;
  std::string prompt;  ///< goes before every text
  TransformerShape shape;
  HostMatrix tokens, positions;     ///< a token's first state is the norm of the sum of its two rows
  std::vector<float> scale, shift;  ///< of that norm
  HostMatrix layers;                ///< a row for each: TransformerLayer::packed
  std::vector<Pooling> poolings;    ///< whose results stand side by side
};

class SentenceEncoder {
 public:
  SentenceEncoder(Backend& backend, int threads, SentenceModel model);

  /// Makes room for the largest batch that so many texts can give. Keep the result while encoding them.
  [[nodiscard]] ReservedScratch reserve(Index texts);
  /// All that an encoder then takes of the back end's memory.
  static Index reserved_bytes(const Backend& backend, int threads, const SentenceModel& model, Index texts);
  /// How many texts to tokenise and encode between two reports of progress.
  static Index texts_per_step(const Backend& backend, int threads);

  [[nodiscard]] Index dim() const { return model_.dim(); }
  [[nodiscard]] TokenLists tokenise(std::span<const std::string> texts) const;
  /// A row of length 1 for each text, or zeros for one with no token. It does not depend on the other texts.
  HostMatrix encode(const TokenLists& texts);
  /// The same, and tells `progress` the share that is done.
  HostMatrix encode(std::span<const std::string> texts, const std::function<void(double)>& progress = {});

 private:
  void embed(std::span<const std::int32_t> text, std::span<float> states) const;
  void pool(Input states, std::span<float> vector) const;

  Backend* backend_;
  int threads_;
  SentenceModel model_;
  Buffer<float> layers_, states_;
  Buffer<std::int32_t> offsets_;
};

}  // namespace carl
