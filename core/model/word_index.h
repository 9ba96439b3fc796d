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

  /// The corpus's texts at these places become the rows from `first` on.
  static WordIndex of(const Corpus& corpus, std::span<const NodeId> texts, int threads, Row first = {});
  static WordIndex of(std::span<const std::string> texts, int threads, Row first = {});

  [[nodiscard]] std::optional<Index> find(std::string_view word) const;
  /// Takes in an index whose rows all come after these.
  void append(const WordIndex& later);
};

struct TextIndex {
  WordIndex names;
  WordIndex texts;
};

}  // namespace carl
