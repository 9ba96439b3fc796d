// Exact search by cosine, over one model.
#pragma once

#include <functional>

#include "core/new_nodes/infer.h"
#include "core/search/finder.h"
#include "core/search/query.h"

namespace carl {

class Searcher {
 public:
  /// The back end must be the CPU's: one query is done before a GPU would have started. The model must
  /// outlive this.
  Searcher(const RunContext& context, const Model& model);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  /// Makes every index now, so that no query waits for one.
  void prepare();
  ModelIndex& index() { return index_; }
  Embedder& embedder();

  /// For TYPE:ID or TYPE:NAME. Throws NoSingleMatch. Reports the node that a name was taken for.
  Query node_query(const std::string& typed);
  /// Throws InputError if the model knows no word of it.
  Query text_query(const std::string& text, const std::string& requested_type = "");
  /// One for each record.
  std::vector<Query> record_queries(const Network& fresh, const FeatureFiles& features = {});
  /// The type of that name, or the query's own if the name is empty.
  [[nodiscard]] TypeId result_type(const Query& query, const std::string& name) const {
    return name.empty() ? query.type : index_.model().types.find(name);
  }
  /// The nodes of a list of ids or names. Warns of those with no single match, and throws if none has one.
  std::vector<NodeId> find_candidates(TypeId type, const std::vector<std::string>& typed);

  /// Throws InputError for a query whose vector is zero.
  Answer search(const Query& query, TypeId type, Index k, const Filters& filters = {});
  /// The same for many, in their order; a query whose vector is zero gets no matches.
  void search(std::span<const Query> queries, TypeId type, Index k, const Filters& filters,
              const std::function<void(const Query&, const Answer&)>& visit);

 private:
  const std::vector<float>& inverse_lengths(TypeId type);
  std::vector<bool> passing(TypeId type, const Filters& filters);

  RunContext context_;
  ModelIndex index_;
  Finder finder_;
  std::optional<Embedder> embedder_;
  std::vector<std::vector<float>> inverse_lengths_;
  std::vector<float> products_;
};

bool is_blank(const Query& query);
/// Why a blank query has no answer.
std::string why_blank(const Query& query);

}  // namespace carl
