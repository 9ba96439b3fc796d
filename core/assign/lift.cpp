#include "core/assign/lift.h"

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "sampler/hash_map.h"

namespace carl {
namespace {

/// A paper gives up the member in one of its places for another, who either has room or leaves a second paper
/// in exchange.
struct Exchange {
  int* place = nullptr;
  int member = 0;
  int other_paper = -1;
  double gain = 0;  ///< of the paper
  double loss = 0;  ///< of the other

  /// The paper that is worse off counts four times.
  [[nodiscard]] double merit() const { return 4 * gain - loss; }
};

class Lifter {
 public:
  Lifter(const AssignmentProblem& problem, Assignment& assignment)
      : problem_(problem), assignment_(assignment), loads_(loads_of(assignment, problem.scores.cols)) {
    constexpr double kMostCost = 0.01;
    for (int paper = 0; paper < std::ssize(assignment); ++paper) {
      means_.push_back(mean_fit(problem, assignment, paper));
      const auto is_open = [&](int member) { return !is_settled(paper, member); };
      if (std::ranges::none_of(assignment[paper], is_open)) continue;
      open_papers_.push_back(paper);
      waiting_.emplace(means_.back(), paper);
      budget_ += kMostCost * means_.back() * places(paper);
    }
  }

  /// It ends once the worst tenth of the papers can get nothing better.
  Index lift() && {
    std::set<int> lifted;
    for (Index settled = 0; settled < divide_up(std::ssize(open_papers_), 10);) {
      const int paper = waiting_.begin()->second;
      if (const std::optional<Exchange> exchange = best_exchange(paper)) {
        apply(paper, *exchange);
        lifted.insert(paper);
      } else {
        waiting_.erase(waiting_.begin());
        ++settled;
      }
    }
    return std::ssize(lifted);
  }

 private:
  [[nodiscard]] double score(int paper, int member) const { return problem_.scores.row(paper)[member]; }
  [[nodiscard]] double places(int paper) const { return static_cast<double>(assignment_[paper].size()); }
  [[nodiscard]] bool is_settled(int paper, int member) const {
    const Pairing pairing{paper, member};
    return problem_.kept.contains(pairing) || problem_.bonuses.contains(pairing) ||
           problem_.favoured.contains(pairing);
  }
  [[nodiscard]] bool has(int paper, int member) const {
    return std::ranges::count(assignment_[paper], member) > 0;
  }

  [[nodiscard]] bool is_allowed(int paper, const Exchange& exchange) const {
    if (exchange.loss - exchange.gain > budget_) return false;
    if (has(paper, exchange.member) || is_settled(paper, exchange.member)) return false;
    const int other = exchange.other_paper;
    return other < 0 || (!is_settled(other, exchange.member) && !is_settled(other, *exchange.place));
  }

  static constexpr double kLeastMerit = 1e-4;

  /// Offers to swap the paper's reviewer at `place` with each reviewer of a paper that would stay better off.
  template <class Offer>
  void offer_swaps(int paper, int& place, const Offer& offer) {
    for (const int other : open_papers_) {
      for (const int member : assignment_[other]) {
        const double gain = score(paper, member) - score(paper, place);
        if (!(gain > kLeastMerit) || has(other, place)) continue;
        const double loss = score(other, member) - score(other, place);
        if (means_[other] - loss / places(other) > means_[paper] + (kLeastMerit + gain / 2) / places(paper))
          offer({&place, member, other, gain, loss});
      }
    }
  }

  std::optional<Exchange> best_exchange(int paper) {
    std::optional<Exchange> best;
    const auto offer = [&](const Exchange& exchange) {
      if (exchange.merit() > (best ? best->merit() : kLeastMerit) && is_allowed(paper, exchange))
        best = exchange;
    };
    for (int& place : assignment_[paper]) {
      if (is_settled(paper, place)) continue;
      for (int member = 0; member < std::ssize(loads_); ++member) {
        if (loads_[member] < problem_.limits[member] && (!problem_.even || loads_[member] < loads_[place]))
          offer({&place, member, -1, score(paper, member) - score(paper, place), 0});
      }
      offer_swaps(paper, place, offer);
    }
    return best;
  }

  void apply(int paper, const Exchange& exchange) {
    const int released = std::exchange(*exchange.place, exchange.member);
    budget_ -= exchange.loss - exchange.gain;
    update(paper);
    if (exchange.other_paper < 0) {
      --loads_[released];
      ++loads_[exchange.member];
    } else {
      *std::ranges::find(assignment_[exchange.other_paper], exchange.member) = released;
      update(exchange.other_paper);
    }
  }

  void update(int paper) {
    const bool waits = waiting_.erase({means_[paper], paper}) > 0;
    means_[paper] = mean_fit(problem_, assignment_, paper);
    if (waits) waiting_.emplace(means_[paper], paper);
  }

  const AssignmentProblem& problem_;
  Assignment& assignment_;
  std::vector<Index> loads_;
  std::vector<double> means_;
  std::vector<int> open_papers_;              ///< with a member who may be exchanged
  std::set<std::pair<double, int>> waiting_;  ///< the worst served first
  double budget_ = 0;
};

}  // namespace

double fit_of(const AssignmentProblem& problem, Pairing pairing) {
  return problem.scores.row(pairing.first)[pairing.second] - value_or(problem.bonuses, pairing, 0);
}

double mean_fit(const AssignmentProblem& problem, const Assignment& assignment, int paper) {
  double mean = 0;
  for (const int member : assignment[paper])
    mean += fit_of(problem, {paper, member}) / static_cast<double>(assignment[paper].size());
  return mean;
}

Index lift_worst(const AssignmentProblem& problem, Assignment& assignment) {
  return Lifter(problem, assignment).lift();
}

}  // namespace carl
