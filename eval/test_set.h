// The questions that every method is asked. Nodes are rows of Split::later.
#pragma once

#include "eval/split.h"

namespace carl::eval {

/// What the vector of a query may come from.
enum class Source { past, text, first_year };

/// Nodes that get their vectors together.
struct Group {
  Source source = Source::past;
  TypeId type = 0;
  auto operator<=>(const Group&) const = default;
};

/// Each question asks a query to rank its relevant nodes above its negatives. All of these are old nodes.
struct Ranking {
  std::string name;
  std::string measure;  ///< "hit" where every question has one relevant node, or else "recall"
  std::string about;    ///< a sentence for the reader of a report
  std::vector<int> cutoffs;
  Group asking;
  TypeId answer_type = 0;
  std::vector<float> popularity;  ///< of each possible answer: its count of past edges

  std::vector<Row> queries;
  Ragged<Row> right;
  Ragged<Row> negatives;
};

using Pair = std::pair<Row, Row>;

/// The first `linked` pairs are linked, and the rest are strangers.
struct LabelledPairs {
  std::vector<Pair> pairs;
  Index linked = 0;
};

/// A classifier is fitted to the past's pairs of co-authors, and tested on the new ones.
struct Classification {
  TypeId type = 0;
  std::vector<float> popularity;
  LabelledPairs train;
  LabelledPairs test;
};

inline constexpr std::string_view kListsTask = "lists";

struct TestSet {
  Split split;
  Index seed = 0;
  std::optional<Classification> link;
  std::vector<Ranking> rankings;
  std::vector<std::string> list_relations;  ///< whose lists are scored, where the method is a model
  std::vector<std::string> notes;           ///< why a task is left out

  /// The new nodes that have text, with no edges, as `embed` takes them.
  Network new_texts;
  /// The first test year's papers that have a new author, with their edges to old nodes and to each other.
  Network first_year;

  /// The groups whose vectors the tasks use.
  [[nodiscard]] std::vector<Group> groups() const;
  /// Where the rows of a group's old or new nodes start.
  [[nodiscard]] Index first_row(Group group) const {
    return group.source == Source::past ? 0 : split.past.types.count(group.type);
  }
  /// The rows of a group's nodes, in order.
  [[nodiscard]] std::vector<Row> rows(Group group) const;
};

/// Throws InputError if no task has a question.
TestSet make_test_set(Split split, const TestOptions& options);

}  // namespace carl::eval
