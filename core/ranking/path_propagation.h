// Propagates scores from some nodes along a meta-path.
#pragma once

#include <array>
#include <map>

#include "core/ranking/query.h"

namespace carl {

using Path = std::vector<ArcId>;

/// Four kinds of score are propagated together, which costs little more than one. The first two ignore age,
/// the third favours recent links and the fourth does so sharply. A node splits the third among its links,
/// and divides the fourth by the root of their number. In a network with no times, a query's third channel
/// instead favours the few nodes that are most like it, from a path's third step on.
inline constexpr int kChannels = 4;
using Mass [[gnu::vector_size(kChannels * sizeof(float))]] = float;

struct Load {
  Row row{};
  Mass mass{};
};

/// At most `most` links, evenly spaced, stand for all of them. Calls visit(link, how many it stands for).
template <class Visit>
void for_some_links(std::span<const Link> links, Index most, const Visit& visit) {
  const Index stride = divide_up(std::ssize(links), most);
  for (Index i = std::ssize(links) - 1; i >= 0; i -= stride) visit(links[i], static_cast<float>(stride));
}

/// The propagation from one start. Each meta-path costs a bounded time, whatever the degrees of the nodes on
/// its way.
class PathPropagation {
 public:
  /// From retrieved documents, which have a mass in each channel.
  PathPropagation(const Arcs& arcs, std::vector<Load> documents);
  /// From a seed's own nodes, or along a record's ties. These scores never return to the seed, and their
  /// second channel is split.
  PathPropagation(const Arcs& arcs, const Seed& seed);

  /// The rows that the path reaches, but for those that only a node with very many links leads to. The mass
  /// is a share of the channel's largest.
  std::span<const Load> reached(const Path& path) { return along(path).reached; }
  /// The same shares for distinct rows, however they are reached.
  std::vector<Mass> at(const Path& path, std::span<const Row> rows);

 private:
  struct Flow {
    std::vector<Load> reached;
    /// Senders with too many links to follow. A row asks for their mass through its own links.
    std::vector<Load> crowded;
    std::optional<std::vector<Load>> senders;  ///< the few that a longer path goes on from
  };

  // The bounds on the work. They are wider where no ages gather the mass on a few nodes.
  /// The nodes that a path goes on from.
  [[nodiscard]] Index most_senders() const;
  /// The links that one node follows.
  [[nodiscard]] Index most_links() const;

  Flow& along(const Path& path);
  const std::vector<Load>& senders(const Path& path);
  /// The flow's loads, and a sample of those that its crowded senders would add.
  [[nodiscard]] std::vector<Load> with_crowded(const Path& path, const Flow& flow) const;

  /// Scales each channel to a largest share of 1.
  static void normalise(Flow& flow);

  const Arcs* arcs_;
  const Seed* seed_ = nullptr;
  std::map<Path, Flow> flows_;
};

/// By which loads are compared.
inline float total(const Mass& mass) {
  return mass[0] + mass[1] + mass[2] + mass[3];
}

}  // namespace carl
