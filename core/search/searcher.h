// Answers queries over one model.
#pragma once

#include "core/ranking/exact_nearest.h"
#include "core/ranking/ranker.h"
#include "core/search/queries.h"
#include "core/search/reasons.h"
#include "core/search/selection.h"

namespace carl {

class Searcher {
 public:
  /// The back end must be the CPU's: one query is done before a GPU would have started. The model or the
  /// index must outlive this. Threads may share an index, but each needs a Searcher of its own.
  Searcher(const RunContext& context, const Model& model);
  Searcher(const RunContext& context, const ModelIndex& index);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  /// Has this back end, which must outlive the searcher, find the exact nearest vectors.
  void rank_by_cosine_on(Backend& device);

  /// Makes every index now, so that no query waits for one.
  void prepare();
  [[nodiscard]] const ModelIndex& index() const { return index_; }
  Finder& finder() { return finder_; }
  QueryMaker& queries() { return queries_; }
  Ranker& ranker() { return ranker_; }

  /// The type of that name, or the query's own if the name is empty.
  [[nodiscard]] TypeId result_type(const Query& query, const std::string& name) const {
    return name.empty() ? query.type() : index_.model().types.find(name);
  }
  /// The arc of that name that leaves the query's type, and leads to `type` unless that is empty. Only a
  /// relation within one type needs a ~ to be followed back. Throws InputError if there is none.
  ArcId find_arc(const Query& query, const std::string& name, const std::string& type);
  /// The nodes of a list of ids or names. Warns of those with no single match, and throws if none has one.
  std::vector<NodeId> find_candidates(TypeId type, const std::vector<std::string>& typed);

  /// The rows of a type that pass the filters, apart from exclude_linked.
  CandidateMask passing(TypeId type, const Filters& filters);
  /// Of those, the ones that this query may get. Adds notes of what exclude_linked leaves out.
  CandidateMask open_to(const Query& query, const SearchOptions& options, CandidateMask rows,
                        std::vector<std::string>& notes);

  /// Throws InputError for a query of which the model knows nothing.
  Answer search(const Query& query, const SearchOptions& options);
  /// The same for many, in their order; such a query gets an answer with a fault.
  void search(std::span<const Query> queries, const SearchOptions& options,
              const std::function<void(const Query&, const Answer&)>& visit);
  /// For each pair, the second node as a result for the first. Only the options' rank and reasons count.
  std::vector<Hit> score_pairs(std::span<const std::pair<NodeId, NodeId>> pairs,
                               const SearchOptions& options);

 private:
  /// The only arc between two types has no scorer of its own.
  std::optional<ArcId> schema_arc(const SearchOptions& options);
  /// Whether the results are in the order that they would have for another relation between the same types.
  bool ignores_relation(const Query& query, const SearchOptions& options);
  /// What one seed counts for in a list.
  struct Weighted {
    FeatureExtractor* extractor = nullptr;
    float weight = 1;
  };
  std::vector<ScoredRow> rank_by_features(std::span<const Weighted> seeds, const SearchOptions& options,
                                          const CandidateMask& open, Index count);
  /// The results of a query under any rank but the cosine. There is an extractor for each seed.
  std::vector<Selected> select(const Query& query, std::span<FeatureExtractor> extractors,
                               const SearchOptions& options, const CandidateMask& open,
                               std::vector<std::string>& notes);
  /// Gives a hit its reason. `lead` is the seed that found it, and `subject` may be null.
  void explain(const Reasons& lead, const Reasons* subject, const SearchOptions& options, Hit& hit) const;
  void answer_by_features(const Query& query, std::span<FeatureExtractor> extractors,
                          const SearchOptions& options, const CandidateMask& open, Answer& answer);
  void rank_by_cosine(std::span<const Query> queries, std::span<const CandidateMask> open,
                      const SearchOptions& options, std::span<Answer> answers);
  /// Gives each query's answer its matches.
  void answer(std::span<const Query> queries, std::span<const CandidateMask> open,
              const SearchOptions& options, std::span<Answer> answers);

  RunContext context_;
  std::unique_ptr<const ModelIndex> own_index_;
  const ModelIndex& index_;
  Finder finder_;
  QueryMaker queries_;
  Ranker ranker_;
  Backend* exact_backend_;
  std::map<TypeId, ExactNearest> exact_;
};

/// That of the options, or else the model's own.
Rank rank_of(const Model& model, const SearchOptions& options);

/// `learned` or `cosine`, in any letter case. Throws InputError for another name.
Rank rank_named(const std::string& name);

}  // namespace carl
