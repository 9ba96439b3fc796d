#include "core/search/scope.h"

#include <fmt/format.h>

#include "core/topics/labels.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

/// Marks the rows of one type, the results', that are within any of some entries.
class RowsWithin {
 public:
  RowsWithin(const ModelIndex& index, TypeId type, Reporter& reporter)
      : index_(index),
        model_(index.model()),
        type_(type),
        reporter_(reporter),
        marked_(model_.types.count(type)) {}

  [[nodiscard]] bool has(Row row) const { return marked_[row]; }

  void add_topic(const std::string& typed) {
    const Topics& topics = index_.topics();
    const TopicId wanted = find_topic(model_, topics, typed);
    std::vector<Row> members;
    for (Row row{}; const TopicId subtopic : topics.subtopic_of) {
      if (subtopic == wanted || topics.broad(subtopic) == wanted) members.push_back(row);
      ++row;
    }
    add_linked(topics.type, members);
  }

  void add_venue(const std::string& typed) {
    const std::optional<TypeId> venues = model_.type_named(kVenueType);
    const std::optional<TypeId> papers = model_.type_named(kPaperType);
    if (!venues || !papers) throw InputError("the model has no venues of papers to filter by");
    const std::string prefix = model_.types.name(*venues) + ':';
    const NodeId venue = Finder(index_).find(typed.starts_with(prefix) ? typed : prefix + typed);
    if (const NodeView view(index_, venue); !same_name(view.id, typed) && view.key() != typed)
      reporter_.note(fmt::format("Taking '{}' for {}", typed, view.key()));
    add_linked(*papers, index_.arcs().neighbours(*venues, model_.types.row_of(venue), *papers));
  }

  void add_institution(const std::string& typed) {
    const Addresses::Found found = index_.addresses().find(typed);
    reporter_.note(fmt::format("Taking '{}' for {}", typed, some_of(found.institutions, "; ", 4)));
    if (model_.types.name(type_) != kAuthorType)
      return add_linked(model_.types.find(std::string(kPaperType)), found.papers);
    for (const Row author : found.authors) marked_[author] = true;
  }

 private:
  /// Marks these rows or, if they are of another type, their neighbours.
  void add_linked(TypeId from, std::span<const Row> rows) {
    if (from == type_) {
      for (const Row row : rows) marked_[row] = true;
      return;
    }
    if (!index_.arcs().joins(from, type_))
      throw InputError(
          fmt::format("no relation joins the types {} and {}, so this filter cannot choose among the latter",
                      model_.types.name(from), model_.types.name(type_)));
    for (const Row row : rows) {
      for (const Row neighbour : index_.arcs().neighbours(from, row, type_)) marked_[neighbour] = true;
    }
  }

  const ModelIndex& index_;
  const Model& model_;
  TypeId type_;
  Reporter& reporter_;
  std::vector<bool> marked_;
};

}  // namespace

std::vector<NodeId> nodes_within(const ModelIndex& index, const Scope& scope, TypeId type,
                                 Reporter& reporter) {
  std::vector<RowsWithin> filters;
  const auto add_filter = [&](std::span<const std::string> entries,
                              void (RowsWithin::*add)(const std::string&)) {
    if (!entries.empty()) filters.emplace_back(index, type, reporter);
    for (const std::string& entry : entries) {
      allow_interruption();
      (filters.back().*add)(entry);
    }
  };
  add_filter(scope.topics, &RowsWithin::add_topic);
  add_filter(scope.venues, &RowsWithin::add_venue);
  add_filter(scope.institutions, &RowsWithin::add_institution);

  const NodeTypes& types = index.model().types;
  std::vector<NodeId> nodes;
  for (Row row{}; row < types.count(type); ++row) {
    if (std::ranges::all_of(filters, [&](const RowsWithin& filter) { return filter.has(row); }))
      nodes.push_back(types.node(type, row));
  }
  return nodes;
}

}  // namespace carl
