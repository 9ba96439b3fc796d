// The tasks on one relation of any network.
#include <fmt/format.h>

#include "eval/questions.h"

namespace carl::eval {
namespace {

/// A relation's edges, leading from the queries to the answers.
struct Direction {
  TypeId from;
  TypeId to;
  std::vector<Edge> past;
  std::vector<Edge> later;
};

bool has_few(const TestSet& test, TypeId type) {
  return test.split.past.types.count(type) <= kNegatives;
}

void ask(std::string name, std::string about, Source source, const Direction& way, TestSet& test) {
  Task task{std::move(name),
            std::move(about),
            {source, way.from},
            way.to,
            along(way.past),
            along(way.later),
            in_degrees(way.past, test.split.past.types.count(way.to))};
  // A cosine has no direction, so a link the other way round is as good as known.
  if (way.from == way.to) task.known = either(either(itself(), task.known), along(reversed(way.past)));
  if (!has_few(test, way.to)) return ask_against_both(task, right_pairs(test, task), test);
  task.cutoffs = {1, 5, 10};
  ask_against_all(task, test);
}

}  // namespace

void add_relation_tasks(int relation, TestSet& test) {
  const Relation& past = test.split.past.relations[relation];
  const std::vector<Edge>& later = test.split.later.relations[relation].edges;
  const NodeTypes& types = test.split.past.types;
  std::vector<Direction> ways{{past.from, past.to, past.edges, later}};
  if (past.from != past.to) ways.push_back({past.to, past.from, reversed(past.edges), reversed(later)});

  // A few queries would make a poor test, so the small type gives the answers.
  const Direction& old = has_few(test, past.from) && !has_few(test, past.to) ? ways.back() : ways.front();
  ask(past.name,
      fmt::format("an old {} finds an old {} that {} edge of {} links it with", types.name(old.from),
                  types.name(old.to), test.split.start ? "a later" : "a held-out", past.name),
      Source::past, old, test);
  for (const Direction& way : ways) {
    if (test.new_texts.types.count(way.from) == 0) continue;
    ask(fmt::format("{}_new_{}", past.name, types.name(way.from)),
        fmt::format("a new {}, from its text alone, finds an old {} that an edge of {} links it with",
                    types.name(way.from), types.name(way.to), past.name),
        Source::text, way, test);
  }
}

}  // namespace carl::eval
