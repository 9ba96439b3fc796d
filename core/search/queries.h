// From what a user gives to a query.
#pragma once

#include "core/new_nodes/infer.h"
#include "core/ranking/query.h"
#include "core/search/finder.h"

namespace carl {

class QueryMaker {
 public:
  /// The index and the finder must outlive this.
  QueryMaker(const RunContext& context, const ModelIndex& index, Finder& finder)
      : context_(context), index_(&index), finder_(&finder) {}

  Embedder& embedder();

  /// For TYPE:ID or TYPE:NAME. Throws NoSingleMatch. Reports the node that a name was taken for.
  NodeId find(const std::string& typed);
  std::vector<NodeId> find(const std::vector<std::string>& typed);
  /// For one or more nodes, of any types.
  Query of_nodes(std::span<const NodeId> nodes);

  /// Throws InputError if the model knows no word of it.
  Query of_text(const std::string& text, const std::string& requested_type = "");
  /// One for each, of which some may be blank.
  std::vector<Query> of_texts(std::span<const std::string> texts, const std::string& requested_type = "");
  /// One for each record of a type that the encoder reads or, if there is none, for each record.
  std::vector<Query> of_records(const Network& fresh, const FeatureFiles& features = {});
  /// Makes the results unlike these nodes.
  void add_unlike(std::span<const NodeId> nodes, Query& query) const;
  /// Makes the results be about this too. The subject is from of_text.
  static void add_subject(const Query& subject, Query& query);
  /// Gives each topic of the query's nodes a share of k results.
  void add_parts(Index k, Query& query) const;

 private:
  [[nodiscard]] std::vector<Seed> seeds_of(std::span<const NodeId> nodes, float weight) const;
  /// Gives the first seed its form and its words, and notes the words that match nothing.
  void add_words(std::vector<std::string> words, Query& query) const;
  void add_ties(const NewRecords& records, std::vector<Query*>& query_of);

  RunContext context_;
  const ModelIndex* index_;
  Finder* finder_;
  std::optional<Embedder> embedder_;
};

}  // namespace carl
