// Which nodes have which words. Unlike the vocabulary, it keeps every word, however rare.
#pragma once

#include <optional>

#include "encoder/tokeniser.h"
#include "sampler/schema.h"

namespace carl {

/// Over the rows of one type.
struct WordIndex {
  std::vector<std::string> words;    ///< in the order of their bytes
  Ragged<Row> rows;                  ///< by word, rising
  std::vector<std::uint8_t> counts;  ///< beside rows.values: how often, up to 255

  /// The corpus's texts at these places become the rows.
  static WordIndex of(const Corpus& corpus, std::span<const NodeId> texts, int threads);
  static WordIndex of(std::span<const std::string> texts, int threads);

  [[nodiscard]] std::optional<Index> find(std::string_view word) const;
  /// Gives each row its new number, or drops it for kNoRow, and takes in another index, whose rows become
  /// `part_rows`. Both lists must keep the order of the rows.
  void revise(std::span<const Row> new_rows, const WordIndex& part, std::span<const Row> part_rows);
};

struct TextIndex {
  WordIndex names;
  WordIndex texts;
};

}  // namespace carl
