// What the vectors, the words and the graph say about one seed. docs/method/ranking.md gives the formulas.
#pragma once

#include "core/model/keywords.h"
#include "core/ranking/cosines.h"
#include "core/ranking/feature_schema.h"
#include "core/ranking/top_k.h"

namespace carl {

/// What all seeds' features are drawn from. Threads may share it.
struct Sources {
  const Model* model = nullptr;
  const Arcs* arcs = nullptr;
  const Keywords* keywords = nullptr;  ///< of the documents, if they have text
};

class FeatureExtractor {
 public:
  static constexpr Index kFromEachFeature = 30;

  /// The seed's cosines with each node of the document_type, and of the results' type.
  struct Cosines {
    const ScannedCosines* vectors = nullptr;
    const ScannedCosines* sentences = nullptr;  ///< empty for a type with no sentence vectors
    /// By type. They are empty for the documents, and for a type of which no candidates are wanted.
    std::span<const ScannedCosines> results;
  };

  /// The seed and the cosines must outlive this.
  FeatureExtractor(const Sources& sources, const Seed& seed, const Cosines& cosines);

  /// The open rows that some feature puts among its first `each`, those with the most support first.
  std::vector<Row> candidates(const FeatureSchema& schema, const CandidateMask& open, Index each);
  /// The open rows whose names or words match so well that `scores` favours them.
  std::vector<ScoredRow> named(const FeatureSchema& schema, const CandidateMask& open, Index count);
  /// A row of the schema's features for each of some distinct rows. They do not depend on the other rows.
  HostMatrix features(const FeatureSchema& schema, std::span<const Row> rows);
  /// The schema's scores, and on top of them what no fit can teach: that a node whose name is the query, or
  /// whose text has the query's words, is what the user looks for.
  std::vector<float> scores(const FeatureSchema& schema, std::span<const Row> rows);
  /// The open rows with the highest cosines, of at least `least`.
  [[nodiscard]] std::vector<ScoredRow> nearest(const FeatureSchema& schema, const CandidateMask& open,
                                               Index count, float least = TopK::kAnyScore) const;
  /// A score for every row, by BM25 or by counting.
  std::vector<float> baseline(const FeatureSchema& schema, Rank rank);

  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] const Seed& seed() const { return *seed_; }
  [[nodiscard]] TypeId documents() const { return documents_; }
  [[nodiscard]] std::span<const Keywords::Term> terms() const { return terms_; }
  /// The documents that are most like the seed by cosine, and by BM25; best first.
  [[nodiscard]] std::span<const ScoredRow> best_by_meaning() const { return retrieved_[0]; }
  [[nodiscard]] std::span<const ScoredRow> best_by_words() const { return retrieved_[1]; }
  /// How like the seed a document is, by its vector and its words together; at most 1.
  [[nodiscard]] float hybrid_score(Row row) const { return hybrid_of(row, cosines_->exact(row)); }
  /// Far cheaper than that, and hardly ever below it.
  [[nodiscard]] float hybrid_bound(Row row) const { return hybrid_of(row, cosines_->bounds()[row]); }
  [[nodiscard]] bool is_among_closest(Row row) const;

 private:
  [[nodiscard]] Keywords::Counts count_words() const;
  [[nodiscard]] RowScores score_words() const;
  [[nodiscard]] float keyword_score(Row row) const {
    return keyword_scores_.empty() ? 0 : keyword_scores_[row];
  }
  [[nodiscard]] float hybrid_of(Row row, float cosine) const {
    return std::min(1.0F, cosine_weight_ * cosine + keyword_weight_ * keyword_score(row));
  }
  [[nodiscard]] std::vector<ScoredRow> top_by_hybrid_score(Index count, const RowFilter& open) const;
  std::vector<Load> retrieve();
  void match_names();
  void fill_likeness(const FeatureSchema& schema, Row row, Candidate& candidate) const;
  [[nodiscard]] float likeness_in_length(Row row) const;
  void fill_links(const Arc& to_documents, Row row, Candidate& candidate) const;
  /// The unit trained vectors of some of the seed's neighbours of one type.
  [[nodiscard]] HostMatrix neighbour_vectors(TypeId type) const;
  void fill_neighbours(const FeatureSchema& schema, std::span<const Row> rows,
                       std::span<Candidate> candidates) const;
  void fill_sentences(const FeatureSchema& schema, Row row, Candidate& candidate) const;
  void fill_history(const FeatureSchema& schema, Row row, Candidate& candidate) const;
  /// The last columns of `all`, which has a row for each of `rows`.
  void fill_paths(const FeatureSchema& schema, std::span<const Row> rows, HostMatrix& all);
  /// The baseline of BM25.
  [[nodiscard]] std::vector<float> votes_of_best_texts(const FeatureSchema& schema) const;
  /// What stands for the scores where a baseline has beaten the fitted weights.
  std::vector<float> baseline_scores(const FeatureSchema& schema, std::span<const Row> rows);

  Sources sources_;
  const Seed* seed_;
  TypeId documents_;
  float log_length_;
  std::vector<Keywords::Term> terms_;
  const ScannedCosines *cosines_, *sentence_cosines_;
  std::span<const ScannedCosines> result_cosines_;
  // By row of the documents.
  RowScores keyword_scores_;  ///< empty for a seed with no terms
  RowScores bonuses_;         ///< made when first needed

  float cosine_scale_ = 0, keyword_scale_ = 0;       ///< 1 / the best document's
  float cosine_weight_ = 0, keyword_weight_ = 0;     ///< in the hybrid score
  std::array<std::vector<ScoredRow>, 3> retrieved_;  ///< by cosine, by keywords and by hybrid score
  std::vector<ScoredRow> retrieved_by_sentence_;
  float links_ = 0;  ///< the seed's summed weight
  // These two are of a seed of the model's nodes.
  float age_ = 0;
  std::vector<float> trained_;
  PathPropagation from_documents_, from_query_;
};

}  // namespace carl
