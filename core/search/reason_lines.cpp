#include "core/search/reason_lines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace carl {
namespace {

class CitationTests {
 public:
  CitationTests(const ModelIndex& index, const Seed& seed)
      : arcs_(index.arcs()), model_(index.model()), seed_(seed) {}

  [[nodiscard]] bool cites(NodeId citing, NodeId cited) const {
    return std::ranges::any_of(arcs_.leaving(model_.types.type_of(citing)), [&](ArcId arc) {
      return leads_to_cited(arc, cited) && std::ranges::count(arcs_[arc].links[model_.types.row_of(citing)],
                                                              model_.types.row_of(cited), &Link::to) > 0;
    });
  }

  [[nodiscard]] bool query_cites(NodeId node) const {
    const auto is_citation = [&](const Seed::Tie& tie) {
      return leads_to_cited(tie.arc, node) && tie.link.to == model_.types.row_of(node);
    };
    return std::ranges::any_of(seed_.ties, is_citation) || std::ranges::any_of(seed_.rows, [&](Row row) {
             return cites(model_.types.node(seed_.type, row), node);
           });
  }

  [[nodiscard]] bool cites_query(NodeId node) const {
    return std::ranges::any_of(seed_.rows,
                               [&](Row row) { return cites(node, model_.types.node(seed_.type, row)); });
  }

 private:
  [[nodiscard]] bool leads_to_cited(ArcId arc, NodeId cited) const {
    return !is_reversed(arc) && arcs_[arc].to == model_.types.type_of(cited) &&
           model_.is_citation(relation_of(arc));
  }

  const Arcs& arcs_;
  const Model& model_;
  const Seed& seed_;
};

/// Adds a line for each heading, with its nodes.
void add_by_heading(std::span<const NodeId> nodes, const std::function<std::string(NodeId)>& heading_of,
                    std::vector<ReasonLine>& lines) {
  for (const NodeId node : nodes) {
    const std::string heading = heading_of(node);
    auto line = std::ranges::find(lines, heading, &ReasonLine::heading);
    if (line == lines.end()) line = lines.insert(line, {heading});
    line->nodes.push_back(node);
  }
}

}  // namespace

std::vector<ReasonLine> reason_lines(const ModelIndex& index, const Seed& seed, const Hit& hit) {
  const Model& model = index.model();
  const CitationTests tests(index, seed);
  const auto noun_of = [&](NodeId node) { return model.types.name(model.types.type_of(node)); };
  std::vector<ReasonLine> lines;
  if (tests.cites_query(hit.node)) lines.push_back({"It cites the query"});
  if (tests.query_cites(hit.node)) lines.push_back({"The query cites it"});
  if (!hit.reason.words.empty())
    lines.push_back({fmt::format("Words: {}", fmt::join(hit.reason.words, ", "))});

  const auto heading_of_close = [&](NodeId node) -> std::string {
    if (tests.cites(hit.node, node)) return "It cites a close match";
    if (tests.cites(node, hit.node)) return "A close match cites it";
    return "Closest " + noun_of(node);
  };
  add_by_heading(hit.reason.closest, heading_of_close, lines);
  const auto heading_of_shared = [&](NodeId node) -> std::string {
    if (tests.cites(hit.node, node) && tests.query_cites(node)) return "Both cite";
    if (tests.cites(node, hit.node) && tests.cites_query(node)) return "Both are cited by";
    if (tests.cites(hit.node, node) && tests.cites_query(node)) return "It cites one that cites the query";
    if (tests.cites(node, hit.node) && tests.query_cites(node)) return "The query cites one that cites it";
    const bool is_coauthor = noun_of(node) == kAuthorType && noun_of(hit.node) == kAuthorType;
    return is_coauthor ? "Shared co-author" : "Shared " + noun_of(node);
  };
  add_by_heading(hit.reason.shared, heading_of_shared, lines);
  if (lines.empty()) lines.push_back({"Only the vectors are near"});
  return lines;
}

}  // namespace carl
