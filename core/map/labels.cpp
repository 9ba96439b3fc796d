#include "core/map/labels.h"

#include "core/model/node_facts.h"
#include "core/model/vector_math.h"

namespace carl {
namespace {

constexpr Index kTermsPerLabel = 3;
constexpr Index kMaxBorrowedTitles = 200'000;

}  // namespace

Labeller::Labeller(const Model& model, const std::vector<NodeId>& nodes, const HostMatrix& subjects,
                   const Partition& districts, TypeId titled)
    : model_(model),
      nodes_(nodes),
      subjects_(subjects),
      histories_(node_histories(model)),
      titles_(find_titles(titled)),
      terms_(titles_.texts, titles_.parts(districts)) {}

std::vector<int> Labeller::Titles::parts(const Partition& partition) const {
  std::vector<int> found(owners.size());
  std::ranges::transform(owners, found.begin(), [&](Point owner) { return partition.part_of[owner]; });
  return found;
}

Labeller::Titles Labeller::find_titles(TypeId titled) const {
  Titles titles;
  const auto add = [&](Point owner, NodeId node) {
    titles.texts.emplace_back(model_.nodes[titled].names[model_.types.row_of(node)]);
    titles.owners.push_back(owner);
  };
  for (Point point = 0; point < std::ssize(nodes_); ++point) {
    if (model_.types.type_of(nodes_[point]) == titled) add(point, nodes_[point]);
  }
  if (!titles.owners.empty()) return titles;

  const std::vector<Point> point_of = points_of_nodes(nodes_, model_.types.nodes());
  const Index share = 1 + kMaxBorrowedTitles / std::ssize(nodes_);
  std::vector<Index> borrowed(nodes_.size());
  std::vector<bool> lent(model_.types.nodes());  // once each, or a title's co-authors would make it a topic
  for_each_link(model_, [&](NodeId node, NodeId neighbour, const Edge&) {
    const Point point = point_of[node];
    if (point == kNoPoint || model_.types.type_of(neighbour) != titled) return;
    if (lent[neighbour] || borrowed[point]++ >= share) return;
    lent[neighbour] = true;
    add(point, neighbour);
  });
  return titles;
}

/// A bag of words is a sum of word vectors, so those share the nodes' space. A GRU's do not.
void Labeller::add_nearest_words(std::span<const Point> members, Label& label) const {
  if (!model_.config.text.bag() || std::ssize(label) == kTermsPerLabel) return;
  std::vector<float> centre(subjects_.cols);
  for (const Point point : members) add_scaled(centre, 1, subjects_.row(point));
  std::vector<std::pair<float, Index>> ranked;
  for (Index word = 0; word < model_.vocabulary.size(); ++word) {
    const float product = dot(centre, model_.encoder.words.row(word));
    if (product > 0) ranked.emplace_back(-product * model_.vocabulary.idf[word], word);
  }
  std::ranges::sort(ranked);
  for (const auto& entry : ranked) {
    if (std::ssize(label) == kTermsPerLabel) break;
    const std::string& word = model_.vocabulary.words[entry.second];
    const auto repeats = [&](const std::string& term) {
      return alike(word, fold(term)) || fold(term).find(word) != std::string::npos;
    };
    if (std::ranges::none_of(label, repeats)) label.push_back(word);
  }
}

Label Labeller::best_linked(std::span<const Point> members) const {
  const Point best =
      std::ranges::max(members, {}, [&](Point point) { return histories_[nodes_[point]].links; });
  return {name_of(model_, nodes_[best])};
}

std::vector<Label> Labeller::label(const Partition& partition) const {
  std::vector<std::vector<Point>> members(partition.size());
  for (Point point = 0; point < std::ssize(nodes_); ++point)
    members[partition.part_of[point]].push_back(point);
  std::vector<std::vector<Index>> titles(partition.size());
  for (Index title = 0; title < std::ssize(titles_.owners); ++title)
    titles[partition.part_of[titles_.owners[title]]].push_back(title);

  std::vector<Label> labels;
  for (int part = 0; part < partition.size(); ++part) {
    Label terms = terms_.best(titles[part], kTermsPerLabel);
    add_nearest_words(members[part], terms);
    if (terms.empty()) terms = best_linked(members[part]);
    // A term that already leads a larger part's label would not tell the two apart.
    std::ranges::stable_partition(terms, [&](const std::string& term) {
      return std::ranges::none_of(labels, [&](const Label& other) { return alike(term, other.front()); });
    });
    labels.push_back(std::move(terms));
  }
  return labels;
}

}  // namespace carl
