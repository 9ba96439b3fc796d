// The ranking's features that do not depend on the network's relations. docs/method/ranking.md gives the
// formulas.
#pragma once

#include <span>

namespace carl {

/// What the built-in weights of a kind of list depend on.
struct ListTraits {
  bool of_node = false;         ///< the query is a node of the model
  bool of_documents = false;    ///< the results are of the type that is retrieved
  bool keeps_period = false;    ///< what is like an old film is not a new film
  bool rests_on_words = false;  ///< there are no citations, so the vectors know less than the words
  bool titles_only = false;     ///< the model has no texts to match, so the vectors know more
};

/// What is known of one candidate for one query. A value that does not apply to the list is 0.
struct Candidate {
  float cosine = 0;
  float cosine_of_best = 0;  ///< as a share of the best document's
  float trained_cosine = 0;
  float keywords = 0;  ///< BM25, as a share of the best document's
  float like_length = 0;
  // Of the hybrid scores of the documents that it is linked to.
  float best_link = 0;
  float mean_link = 0;
  float recent_links = 0;
  // Of its cosines with the nodes of its type that the query is linked to.
  float nearest_neighbour = 0;
  float near_neighbours = 0;
  // In half-lives.
  float age = 0;
  float age_gap = 0;   ///< from the query
  float idleness = 0;  ///< since its newest link
  float query_links = 0;
  // From the pretrained encoder.
  float sentence = 0;
  float sentence_peak = 0;
  float sentence_links = 0;
};

/// Of the fit's normal prior around a built-in weight. Most features are much alike, and a few hundred
/// queries would only scatter their weights.
inline constexpr float kUsualPrecision = 200;

struct Feature {
  const char* name;
  float (*prior)(const ListTraits&);  ///< its built-in weight
  float (*value)(const Candidate&);
  float precision = kUsualPrecision;
};

/// The last few serve only queries with text, in a model with a pretrained encoder.
std::span<const Feature> fixed_features(bool with_sentences);

}  // namespace carl
