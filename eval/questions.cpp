#include "eval/questions.h"

#include <fmt/format.h>

#include "eval/random.h"

namespace carl::eval {
namespace {

constexpr Index kMaxCandidates = 25'000'000;  // summed over the questions of a task
constexpr int kTries = 20;

/// A uniform sample of a stream of any length (Vitter's algorithm R).
template <class T>
class Reservoir {
 public:
  Reservoir(Index size, Random random) : size_(size), random_(random) {}

  void offer(T item) {
    if (seen_++ < size_) return items_.push_back(item);
    const std::uint64_t high = random_.word();
    const auto place = static_cast<Index>((high << 32 | random_.word()) % static_cast<std::uint64_t>(seen_));
    if (place < size_) items_[place] = item;
  }
  std::vector<T> sorted() && {
    std::ranges::sort(items_);
    return std::move(items_);
  }

 private:
  Index size_;
  Index seen_ = 0;
  Random random_;
  std::vector<T> items_;
};

/// The links of one query at a time.
class Linked {
 public:
  Linked(const TestSet& test, const Task& task)
      : task_(&task), set_(test.split.past.types.count(task.answer_type)) {}

  /// Returns the query's relevant nodes.
  std::span<const Row> look_at(Row query) {
    if (query != query_) {
      query_ = query;
      set_.clear();
      task_->known(query, set_);
      known_ = set_.rows().size();
      task_->later(query, set_);
      right_ = set_.rows().size() - known_;
      task_->neither(query, set_);
    }
    return std::span(set_.rows()).subspan(known_, right_);
  }
  [[nodiscard]] bool has(Row row) const { return set_.has(row); }

  [[nodiscard]] std::vector<Row> others_among(const std::vector<Row>& pool) const {
    std::vector<Row> others;
    std::ranges::copy_if(pool, std::back_inserter(others), [&](Row row) { return !has(row); });
    return others;
  }

 private:
  const Task* task_;
  RowSet set_;
  Row query_ = kNoRow;
  std::size_t known_ = 0;
  std::size_t right_ = 0;
};

std::vector<Row> old_rows(const TestSet& test, const Task& task) {
  return test.rows({Source::past, task.answer_type});
}

/// Draws with replacement from the pool's nodes that are not linked. Gives none if all are.
std::vector<Row> draw_negatives(const std::vector<Row>& pool, const Linked& linked, Random& random) {
  const auto draw = [&](const std::vector<Row>& rows) {
    return rows[random.below(static_cast<std::uint32_t>(rows.size()))];
  };
  std::vector<Row> negatives;
  negatives.reserve(kNegatives);
  for (Index tries = 0; tries < kTries * kNegatives && std::ssize(negatives) < kNegatives; ++tries) {
    if (const Row row = draw(pool); !linked.has(row)) negatives.push_back(row);
  }
  if (std::ssize(negatives) == kNegatives) return negatives;
  const std::vector<Row> others = linked.others_among(pool);
  while (!others.empty() && std::ssize(negatives) < kNegatives) negatives.push_back(draw(others));
  return negatives;
}

Ranking start_ranking(const Task& task, std::string name, std::string measure, std::string_view negatives) {
  return {std::move(name), std::move(measure), fmt::format("{}, against {}.", task.about, negatives),
          task.cutoffs,    task.asking,        task.answer_type,
          task.popularity};
}

void note_no_pairs(const std::string& name, const Task& task, TestSet& test) {
  test.notes.push_back(fmt::format("{} is left out, as the data has no such pair: {}.", name, task.about));
}

}  // namespace

std::vector<Pair> right_pairs(const TestSet& test, const Task& task, bool once) {
  Reservoir<Pair> sample(kMaxPairs, random_for(test.seed, task.name + " pairs"));
  Linked linked(test, task);
  for (const Row query : test.rows(task.asking)) {
    for (const Row answer : linked.look_at(query)) {
      if (!once || query < answer) sample.offer({query, answer});
    }
  }
  std::vector<Pair> pairs = std::move(sample).sorted();
  if (!once) return pairs;
  Random coin = random_for(test.seed, task.name + " directions");
  for (Pair& pair : pairs) {
    if (coin.below(2) == 1) std::swap(pair.first, pair.second);
  }
  std::ranges::sort(pairs);
  return pairs;
}

void ask_against(Negatives negatives, const Task& task, const std::vector<Pair>& pairs, TestSet& test) {
  const bool matched = negatives == Negatives::matched;
  Ranking ranking = start_ranking(task, task.name + (matched ? "_matched" : ""), "hit",
                                  fmt::format("{} {} rivals", kNegatives, matched ? "matched" : "random"));
  if (pairs.empty()) return note_no_pairs(ranking.name, task, test);
  std::vector<Row> pool = matched ? std::vector<Row>(pairs.size()) : old_rows(test, task);
  if (matched) std::ranges::transform(pairs, pool.begin(), &Pair::second);

  Random random = random_for(test.seed, ranking.name + " rivals");
  Linked linked(test, task);
  ranking.negatives.values.reserve(pairs.size() * kNegatives);
  for (const auto& [query, answer] : pairs) {
    linked.look_at(query);
    const std::vector<Row> drawn = draw_negatives(pool, linked, random);
    if (drawn.empty()) continue;
    ranking.queries.push_back(query);
    ranking.right.add({&answer, 1});
    ranking.negatives.add(drawn);
  }
  if (const std::size_t lost = pairs.size() - ranking.queries.size(); lost > 0) {
    test.notes.push_back(fmt::format(
        "{} of the {} pairs of {} are left out, as their query is linked with every possible rival.", lost,
        pairs.size(), ranking.name));
  }
  if (!ranking.queries.empty()) test.rankings.push_back(std::move(ranking));
}

void ask_against_both(const Task& task, const std::vector<Pair>& pairs, TestSet& test) {
  ask_against(Negatives::random, task, pairs, test);
  if (!pairs.empty()) ask_against(Negatives::matched, task, pairs, test);
}

void ask_against_all(const Task& task, TestSet& test) {
  const std::vector<Row> pool = old_rows(test, task);
  const Index count = std::ssize(pool);
  Ranking ranking = start_ranking(task, task.name, "recall", fmt::format("all {} candidates", count));
  std::erase_if(ranking.cutoffs, [&](int cutoff) { return cutoff >= count; });
  if (ranking.cutoffs.empty())
    return test.notes.push_back(
        fmt::format("{} is left out, as it has only {} candidates.", task.name, count));

  Reservoir<Row> sample(std::min(kMaxPairs, kMaxCandidates / count),
                        random_for(test.seed, task.name + " queries"));
  Linked linked(test, task);
  for (const Row query : test.rows(task.asking)) {
    if (!linked.look_at(query).empty()) sample.offer(query);
  }
  ranking.queries = std::move(sample).sorted();
  if (ranking.queries.empty()) return note_no_pairs(task.name, task, test);
  for (const Row query : ranking.queries) {
    ranking.right.add(linked.look_at(query));
    ranking.negatives.add(linked.others_among(pool));
  }
  test.rankings.push_back(std::move(ranking));
}

LabelledPairs with_strangers(const TestSet& test, const Task& task) {
  LabelledPairs labelled{right_pairs(test, task, true)};
  labelled.linked = std::ssize(labelled.pairs);
  const auto count = static_cast<std::uint32_t>(test.split.past.types.count(task.answer_type));
  Random random = random_for(test.seed, task.name + " strangers");
  Linked linked(test, task);
  for (Index tries = 0; tries < kTries * labelled.linked && std::ssize(labelled.pairs) < 2 * labelled.linked;
       ++tries) {
    const auto a = static_cast<Row>(random.below(count));
    const auto b = static_cast<Row>(random.below(count));
    linked.look_at(a);
    if (!linked.has(b)) labelled.pairs.emplace_back(a, b);
  }
  return labelled;
}

std::vector<float> in_degrees(const std::vector<Edge>& edges, Index count) {
  std::vector<float> counts(count);
  for (const Edge& edge : edges) ++counts[edge.to];
  return counts;
}

}  // namespace carl::eval
