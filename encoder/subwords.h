// Text to the tokens of a pretrained model: BERT's WordPiece, or SentencePiece's unigram model.
#pragma once

#include <string>
#include <vector>

#include "sampler/hash_map.h"
#include "sampler/ragged.h"

namespace carl {

/// What happens to a text before it is cut at white space, in the order of the members.
struct SubwordCleaning {
  std::string character_map;  ///< SentencePiece's compiled replacements, if any
  bool drops_controls = false;
  bool parts_ideographs = false;
  bool strips_accents = false;
  bool lowers_case = false;
  bool parts_punctuation = false;
};

struct Subwords {
  using Token = std::int32_t;

  /// With the opening and closing tokens, and cut to `most_tokens` in all. Empty if the text has no token.
  [[nodiscard]] std::vector<Token> operator()(std::string_view text) const;

  SubwordCleaning cleaning;
  TextMap<Token> pieces;
  /// By token, the log probabilities of a unigram model. With none, the longest piece is always taken.
  std::vector<double> scores;
  std::string mark;  ///< before each word of a unigram model, and else before each later piece of a word
  Index longest_word = 0;  ///< in characters; under WordPiece, a longer one is unknown
  Token unknown = 0;
  std::vector<std::pair<std::string, Token>> literals;  ///< such as [SEP], which are found before cleaning
  std::vector<Token> opening, closing;
  Index most_tokens = 0;
};

}  // namespace carl
