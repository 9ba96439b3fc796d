// From links to questions: the relevant nodes, and the negatives that they must beat.
#pragma once

#include "eval/links.h"
#include "eval/test_set.h"

namespace carl::eval {

inline constexpr Index kMaxPairs = 50'000;  ///< of a task; more are sampled
inline constexpr Index kNegatives = 100;

/// What a task asks, before anything is drawn.
struct Task {
  std::string name;
  std::string about;  ///< the start of a sentence, which the kind of negatives ends
  Group asking;
  TypeId answer_type = 0;
  Links known;  ///< these are neither relevant nodes nor negatives
  Links later;  ///< the rest of these are the relevant nodes
  std::vector<float> popularity;
  std::vector<int> cutoffs{10, 20};
  Links neither = nothing();  ///< the rest of these, too, are neither relevant nodes nor negatives
};

enum class Negatives {
  random,   ///< any old node, uniformly
  matched,  ///< the relevant nodes to the task's other questions
};

/// A sample of the pairs of a query and a relevant node, in order. Where links are mutual, `once` takes each
/// pair in only one direction, at random.
std::vector<Pair> right_pairs(const TestSet& test, const Task& task, bool once = false);

/// Adds a ranking with one question a pair, or a note if there is none.
void ask_against(Negatives negatives, const Task& task, const std::vector<Pair>& pairs, TestSet& test);
/// The same against random and against matched negatives.
void ask_against_both(const Task& task, const std::vector<Pair>& pairs, TestSet& test);
/// Adds a ranking with one question a query, against every node that it is not linked with, or a note.
void ask_against_all(const Task& task, TestSet& test);

/// The task's mutual links, and as many pairs that it does not link.
LabelledPairs with_strangers(const TestSet& test, const Task& task);

/// How many of the edges end at each of `count` nodes.
std::vector<float> in_degrees(const std::vector<Edge>& edges, Index count);

/// The tasks of the paper, and those for new papers and new authors.
void add_paper_tasks(const std::vector<std::string>& names, TestSet& test);
/// The later edges of a relation: those between old nodes, and those of new nodes with text.
void add_relation_tasks(int relation, TestSet& test);

}  // namespace carl::eval
