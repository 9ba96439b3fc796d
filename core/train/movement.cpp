#include "core/train/movement.h"

#include <fmt/format.h>

#include <numeric>

#include "core/model/vector_math.h"

namespace carl {
namespace {

/// The cosines of some vectors to what they were.
class Cosines {
 public:
  void add(std::span<const float> was, std::span<const float> is) {
    if (inverse_length(was) > 0) values_.push_back(cosine_of(was, is));
  }

  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] double mean() const {
    return std::accumulate(values_.begin(), values_.end(), 0.0) / std::ssize(values_);
  }

  /// The mean, and what 95% are above.
  std::string columns() {
    if (empty()) return "";
    std::ranges::sort(values_);
    return fmt::format("{:>7.3f}{:>16.3f}", mean(), values_[values_.size() / 20]);
  }

 private:
  std::vector<float> values_;
};

}  // namespace

void sample_first_vectors(Model& model) {
  constexpr Index kMostSampled = 2048;
  if (std::ranges::any_of(model.nodes, [](const NodeSet& nodes) { return !nodes.sampled.empty(); })) return;
  for (TypeId type = 0; type < model.types.size() && type != model.outside; ++type) {
    NodeSet& nodes = model.nodes[type];
    const Index first_nodes = model.types.count(type) - nodes.added;
    const Index count = std::min(first_nodes, kMostSampled);
    for (Index i = 0; i < count; ++i) {
      const Row row = nodes.sampled.emplace_back(static_cast<Row>(i * first_nodes / count));
      nodes.first_vectors.add_row(model.vectors.row(model.types.node(type, row)));
    }
  }
}

void report_movement(const EarlierModel& earlier, const Model& model, Reporter& reporter) {
  constexpr double kAligned = 0.85;
  std::vector<std::string> in_all;
  reporter.note(
      fmt::format("{:<38}{:>7}{:>16}", "Cosine of old vectors to what they were", "mean", "95% are above"));
  for (TypeId type = 0; type < std::ssize(earlier.learned); ++type) {
    const NodeSet& nodes = model.nodes[type];
    const std::string& name = model.types.name(type);
    const auto node_at = [&](Row row) { return model.types.node(type, row); };
    Cosines now;
    for (Row row{}; row < earlier.learned[type]; ++row)
      now.add(earlier.vectors.row(node_at(row)), model.vectors.row(node_at(row)));
    Cosines since_first;
    for (Index i = 0; i < nodes.first_vectors.rows; ++i)
      since_first.add(nodes.first_vectors.row(i), model.vectors.row(node_at(nodes.sampled[i])));
    if (now.empty()) continue;
    reporter.note(fmt::format("  {:<37}{}", name, now.columns()));
    if (!since_first.empty()) in_all.push_back(fmt::format("  {:<37}{}", name, since_first.columns()));
    if (model.is_hub(type)) continue;
    if (now.mean() < kAligned) {
      reporter.warn(fmt::format(
          "the vectors of the type {} have moved far, so renew any index or classifier that rests on them",
          name));
    } else if (!since_first.empty() && since_first.mean() < kAligned) {
      reporter.warn(
          fmt::format("the vectors of the type {} have moved far since the first training, so renew any "
                      "index or classifier that dates from then",
                      name));
    }
  }
  if (!in_all.empty()) reporter.note("and to those of the first training");
  for (const std::string& line : in_all) reporter.note(line);
}

void refresh_alias_rows(Model& model) {
  for (NodeSet& nodes : model.nodes) {
    for (AliasRow& alias : nodes.alias_rows) {
      if (alias.successor != kNoRow)
        std::ranges::copy(model.vectors.row(model.types.node(alias.type, alias.successor)),
                          alias.vector.begin());
    }
  }
}

}  // namespace carl
