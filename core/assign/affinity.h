// How well each member knows each submission's subject, on one scale for all. docs/reference/assign.md gives
// the formula.
#pragma once

#include "core/assign/round.h"
#include "core/new_nodes/model_index.h"
#include "core/run/context.h"

namespace carl {

/// Compares the submissions with the texts that describe the members: their papers, their keywords and, for
/// those with no papers, the submissions that they bid for.
class Affinity {
 public:
  /// The context's back end must be the CPU's. All three must outlive this.
  Affinity(const RunContext& context, const ModelIndex& index, const Round& round);

  /// A row for each paper and a column for each member, from 0 to 1.
  [[nodiscard]] HostMatrix scores() const;
  /// The member's closest text, and the words that it shares with the paper.
  [[nodiscard]] std::string reason(Pairing pairing) const;

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  /// The distinct words of the texts that describe a member.
  [[nodiscard]] std::vector<std::int32_t> words_of_member(int member) const;

 private:
  void embed(const ModelIndex& index, std::span<const std::string> new_texts, std::span<const Row> works);
  void pool(const HostMatrix& likeness, Index first_paper, HostMatrix& scores) const;

  RunContext context_;
  const Round* round_;
  // The texts are the submissions, then the members' keywords, then their papers.
  std::vector<std::string> captions_;
  Vocabulary vocabulary_;
  Bags bags_;
  HostMatrix vectors_;  ///< each part has the root of its share as its length
  float words_share_ = 0;
  Ragged<std::int32_t> texts_of_member_;
};

}  // namespace carl
