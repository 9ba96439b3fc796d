#include "core/ranking/path_propagation.h"

#include <cmath>

#include "core/ranking/sparse_index.h"
#include "core/ranking/top_k.h"

namespace carl {
namespace {

constexpr float kLeastTotal = 1e-6F;

/// Whether its last step does. Two steps through one node, as from an author to a paper and on to its other
/// authors, have the same age.
bool counts_age(const Path& path) {
  return path.size() % 2 == 1;
}

/// What one link carries of a sender's mass.
Mass carried(Mass mass, const Link& link, bool by_age) {
  return by_age ? link.weight * Mass{1, 1, link.freshness, sharpened(link.freshness)} * mass
                : link.weight * mass;
}

/// Sums masses by row, in arrays that the thread keeps and leaves empty. A thread may have one at a time.
class Loads {
 public:
  explicit Loads(const Arcs& arcs, ArcId arc) : kept_(&of_this_thread()), type_(arcs[arc].to) {
    const std::size_t size =
        std::max<std::size_t>(kept_->sums.size(), arcs[inverse_of(arc)].links.size() + 1);
    if (size > kept_->sums.size())
      *kept_ = {huge_vector<Row>(size), huge_vector<std::uint16_t>(size), huge_vector<Mass>(size)};
  }
  Loads(const Loads&) = delete;
  Loads& operator=(const Loads&) = delete;
  ~Loads() {
    for (const Row row : std::span(kept_->rows).first(count_)) {
      kept_->sums[row] = Mass{};
      kept_->seen[row] = 0;
    }
  }

  void add(Row row, Mass mass) {
    kept_->rows[count_] = row;
    count_ += 1 - std::exchange(kept_->seen[row], 1);
    kept_->sums[row] += mass;
  }
  /// What a sender's links carry. This is most of a query's work, and has no branch to mispredict.
  void add(Mass mass, std::span<const Link> links, bool by_age) {
    Row* const rows = kept_->rows.data();
    std::uint16_t* const seen = kept_->seen.data();
    Mass* const sums = kept_->sums.data();
    std::size_t count = count_;
    for (const Link link : links) {
      rows[count] = link.to;
      count += 1 - std::exchange(seen[link.to], 1);
      sums[link.to] += carried(mass, link, by_age);
    }
    count_ = count;
  }

  /// Without the seed's own rows.
  std::vector<Load> list(const Seed* seed) {
    for (const Row row :
         seed != nullptr && seed->type == type_ ? std::span(seed->rows) : std::span<const Row>())
      kept_->sums[row] = Mass{};
    std::vector<Load> loads(count_);
    for (std::size_t i = 0; i < count_; ++i) loads[i] = {kept_->rows[i], kept_->sums[kept_->rows[i]]};
    if (seed != nullptr) std::erase_if(loads, [](const Load& load) { return load.mass[0] == 0; });
    return loads;
  }

 private:
  struct Arrays {
    std::vector<Row> rows;  ///< in the order in which they were reached
    std::vector<std::uint16_t> seen;
    std::vector<Mass> sums;
  };
  static Arrays& of_this_thread() {
    thread_local Arrays arrays;
    return arrays;
  }

  Arrays* kept_;
  TypeId type_;
  std::size_t count_ = 0;
};

}  // namespace

PathPropagation::PathPropagation(const Arcs& arcs, std::vector<Load> documents) : arcs_(&arcs) {
  Flow& start = flows_[{}] = {std::move(documents)};
  normalise(start);
}

PathPropagation::PathPropagation(const Arcs& arcs, const Seed& seed) : arcs_(&arcs), seed_(&seed) {
  std::vector<Load>& start = flows_[{}].senders.emplace();
  if (seed.form == Form::node) {
    for (const Row row : seed.rows) start.push_back({row, Mass{1, 1, 1, 1}});
    return;
  }
  for (const ArcId arc : arcs.leaving(seed.type)) {
    Loads loads(arcs, arc);
    for (const Seed::Tie& tie : seed.ties) {
      if (tie.arc == arc) loads.add(tie.link.to, Mass{} + tie.link.weight);
    }
    normalise(flows_[{arc}] = {loads.list(seed_)});
  }
}

Index PathPropagation::most_senders() const {
  if (seed_ == nullptr) return 100;  // a seed's paths are longer, and their mass is spread wider
  return arcs_->has_times() ? 250 : 1500;
}

Index PathPropagation::most_links() const {
  return seed_ == nullptr || arcs_->has_times() ? 512 : 2048;
}

void PathPropagation::normalise(Flow& flow) {
  Mass largest{};
  for (const std::vector<Load>* loads : {&flow.reached, &flow.crowded}) {
    for (const Load& load : *loads) largest = load.mass > largest ? load.mass : largest;
  }
  const Mass scale = largest > 1e-30F ? 1 / largest : Mass{};
  for (std::vector<Load>* loads : {&flow.reached, &flow.crowded}) {
    for (Load& load : *loads) load.mass *= scale;
  }
}

PathPropagation::Flow& PathPropagation::along(const Path& path) {
  if (const auto found = flows_.find(path); found != flows_.end()) return found->second;
  const std::vector<Load>& from = senders({path.begin(), path.end() - 1});
  const Arc& arc = (*arcs_)[path.back()];
  Flow flow;
  const bool favours_nearest = seed_ != nullptr && !arcs_->has_times() && path.size() >= 3;
  const bool by_age = arcs_->has_times() && counts_age(path);
  Loads loads(*arcs_, path.back());
  for (const Load& sender : from) {
    arc.links.offsets.prefetch(sender.row);
    arc.totals.prefetch(sender.row);
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    constexpr std::size_t kAhead = 4;
    if (i + kAhead < from.size()) arc.links.values.prefetch(arc.links.offsets[from[i + kAhead].row], 16);
    Load sender = from[i];
    const std::span<const Link> links = arc.links[sender.row];
    if (links.empty()) continue;
    const float split = 1 / std::max(arc.totals[sender.row].all, kLeastTotal);
    sender.mass *= Mass{1, seed_ != nullptr ? split : 1, split, std::sqrt(split)};
    // The fourth channel now holds the cosine of the sender's links with the query's, up to a factor.
    if (favours_nearest) sender.mass[2] = sender.mass[3] * sender.mass[3] * sender.mass[3];
    if (std::ssize(links) > most_links()) {
      flow.crowded.push_back(sender);
    } else {
      loads.add(sender.mass, links, by_age);
    }
  }
  flow.reached = loads.list(seed_);
  normalise(flow);
  return flows_[path] = std::move(flow);
}

std::vector<Load> PathPropagation::with_crowded(const Path& path, const Flow& flow) const {
  if (flow.crowded.empty()) return flow.reached;
  Loads loads(*arcs_, path.back());
  for (const Load& load : flow.reached) loads.add(load.row, load.mass);
  for (const Load& sender : flow.crowded) {
    for_some_links((*arcs_)[path.back()].links[sender.row], most_links(), [&](const Link& link, float) {
      loads.add(link.to, carried(sender.mass, link, counts_age(path)));
    });
  }
  return loads.list(seed_);
}

const std::vector<Load>& PathPropagation::senders(const Path& path) {
  const Index most = most_senders();
  Flow& flow = along(path);
  if (flow.senders) return *flow.senders;
  std::vector<Load> all = with_crowded(path, flow);
  // A co-author's papers lead to new people only where they are not the seed's own.
  if (seed_ != nullptr && path.size() >= 2 && path.back() == inverse_of(path[path.size() - 2])) {
    const std::vector<Load>& earlier = senders({path.begin(), path.end() - 2});
    SparseIndex passed;
    for (const Load& load : earlier) passed.enter(load.row);
    std::erase_if(all, [&](const Load& load) { return passed.find(load.row) != SparseIndex::kAbsent; });
  }
  if (std::ssize(all) <= most) return flow.senders.emplace(std::move(all));
  TopK best(most);
  for (Row place{}; place < std::ssize(all); ++place) best.offer(place, total(all[place].mass));
  flow.senders.emplace();
  for (const ScoredRow& kept : std::move(best).take()) flow.senders->push_back(all[kept.row]);
  return *flow.senders;
}

std::vector<Mass> PathPropagation::at(const Path& path, std::span<const Row> rows) {
  const Flow& flow = along(path);
  std::vector<Mass> masses(rows.size());
  {
    SparseIndex places;
    for (const Row row : rows) places.enter(row);
    for (const Load& load : flow.reached) {
      if (const std::int32_t place = places.find(load.row); place != SparseIndex::kAbsent)
        masses[place] = load.mass;
    }
  }
  if (flow.crowded.empty()) return masses;
  SparseIndex places;
  for (const Load& sender : flow.crowded) places.enter(sender.row);
  const Arc& back = (*arcs_)[inverse_of(path.back())];
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for_some_links(back.links[rows[i]], most_links(), [&](const Link& link, float many) {
      if (const std::int32_t place = places.find(link.to); place != SparseIndex::kAbsent)
        masses[i] += many * carried(flow.crowded[place].mass, link, counts_age(path));
    });
  }
  return masses;
}

}  // namespace carl
