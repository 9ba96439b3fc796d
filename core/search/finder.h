// From what a user types to a node of the model, and back.
#pragma once

#include <memory>

#include "core/network/name_index.h"
#include "core/new_nodes/model_index.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {

/// Its message lists the candidates too.
class NoSingleMatch : public InputError {
 public:
  NoSingleMatch(const std::string& message, std::vector<NodeId> candidates)
      : InputError(message), candidates_(std::make_shared<std::vector<NodeId>>(std::move(candidates))) {}
  [[nodiscard]] const std::vector<NodeId>& candidates() const { return *candidates_; }

 private:
  std::shared_ptr<const std::vector<NodeId>> candidates_;
};

class Finder {
 public:
  explicit Finder(const ModelIndex& index) : index_(&index) {}

  /// The node with this id or, failing that, those into which it was merged, or those whose names fit best
  /// (see Spelling and NameIndex).
  std::vector<NodeId> matches(TypeId type, std::string_view typed);

  /// The one match of a DOI, or of TYPE:ID or TYPE:NAME, split at the first colon. Throws NoSingleMatch.
  NodeId find(const std::string& typed);
  /// Among the others whose names fit what was typed for `node`, the one with the most links, if it has more.
  std::optional<NodeId> better_known(NodeId node, std::string_view typed);
  /// Makes a type's indexes now.
  void prepare(TypeId type);

 private:
  /// By the rule for a bibliography's authors and venues; none of any other type.
  std::vector<Row> spelt_like(TypeId type, std::string_view name, Likeness least);

  /// A record comes before an outside work.
  [[nodiscard]] std::optional<NodeId> with_doi(std::string_view typed) const;

  const ModelIndex* index_;
};

/// Bare, after "doi:", or as a URL.
bool is_only_a_doi(std::string_view text);

/// How a node is shown.
struct NodeView {
  NodeView(const ModelIndex& index, NodeId node);

  /// TYPE:ID
  [[nodiscard]] std::string key() const { return std::string(type) + ':' + std::string(id); }
  /// "58 papers" for a type whose edges all lead to papers, and otherwise "58 links".
  [[nodiscard]] std::string links_text() const;

  std::string_view type, id, name;
  std::string_view linked_to = "link";
  Index links = 0;
  std::optional<int> last_year;
};

}  // namespace carl
