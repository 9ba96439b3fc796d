#include "core/hub_fit.h"

#include "core/streams.h"
#include "core/vector_math.h"
#include "kernels/parcel.h"

namespace carl {
namespace {

constexpr Index kSteps = 50;
constexpr float kRate = 0.02F;
constexpr float kTemperature = 0.25F;
/// Where a node goes next depends on where it went lately: the half-life is this share of the walks'.
constexpr double kHalfLife = 0.5;
/// A step takes all visitors, or a sample that keeps its logits within this count.
constexpr Index kMaxLogits = Index{1} << 22;

struct Visit {
  NodeId visitor;
  Row hub;
  float weight;
  auto operator<=>(const Visit&) const = default;
};

/// For each visitor, its visits by rising hub.
Ragged<Visit> list_visits(const Model& model, const Ages& ages, TypeId hub) {
  const Graph graph(model.types, model.relations, [&](int r, Index i) {
    return ages.weigh(model.relations[r].edges[i], kHalfLife * model.config.walks.half_life);
  });
  std::vector<Visit> visits;
  for (const Adjacency& spokes : graph.leaving(hub)) {
    for (Row row = 0; row < model.types.count(hub); ++row) {
      const float* weight = spokes.weights(model.types.first(hub) + row).data();
      for (const NodeId near : spokes.neighbours(model.types.first(hub) + row)) {
        const std::size_t before = visits.size();
        for (const Adjacency& edges : graph.leaving(spokes.to())) {
          if (!model.has_content(spokes.to()) || model.has_content(edges.to()) || model.is_hub(edges.to()))
            continue;
          for (const NodeId far : edges.neighbours(near)) visits.push_back({far, row, *weight});
        }
        if (visits.size() == before) visits.push_back({near, row, *weight});
        ++weight;
      }
    }
  }
  std::ranges::sort(visits);
  Ragged<Visit> lists;
  for (std::size_t i = 0; i < visits.size(); ++i) {
    if (i > 0 && visits[i].visitor == visits[i - 1].visitor && visits[i].hub == visits[i - 1].hub) {
      lists.values.back().weight += visits[i].weight;
    } else {
      lists.values.push_back(visits[i]);
    }
    if (i + 1 == visits.size() || visits[i + 1].visitor != visits[i].visitor) lists.end_list();
  }
  return lists;
}

}  // namespace

void fit_hub_type(const Workplace& place, const Ages& ages, TypeId hub, Model& model) {
  Backend& backend = place.backend;
  const Ragged<Visit> visits = list_visits(model, ages, hub);
  if (visits.size() == 0) return;
  const Row hubs = model.types.count(hub);
  const Index dim = model.vectors.cols;

  HostMatrix start = HostMatrix::zeros(hubs, dim);
  for (const Visit& visit : visits.values) {
    const auto visitor = model.vectors.row(visit.visitor);
    add_scaled(start.row(visit.hub), visit.weight * inverse_length(visitor), visitor);
  }
  for (Row row = 0; row < hubs; ++row) set_length(start.row(row));
  Parameter vectors(to_device(backend, start));

  const Index batch = std::min(visits.size(), std::clamp<Index>(kMaxLogits / hubs, 256, 16384));
  const Buffer<float> unit(backend, hubs, dim);
  const Buffer<float> unit_gradient(backend, hubs, dim);
  const Buffer<float> bias(backend, std::vector<float>(hubs));
  const Buffer<double> loss(backend, std::vector<double>(1));
  const Buffer<std::int32_t> groups(backend, std::vector<std::int32_t>{0, hubs});
  Staged<float> queries;
  StagedSparse targets;
  Parcel parcel(backend);
  Random random(stream_key(model.config, Draws::hubs).fork(hub));

  for (Index step = 0; step < kSteps; ++step) {
    if (step == 0 || batch < visits.size()) {
      queries.host.assign(batch * dim, 0);
      targets.clear();
      for (Index i = 0; i < batch; ++i) {
        const auto list =
            visits[batch < visits.size() ? random.below(static_cast<std::uint32_t>(visits.size())) : i];
        const auto visitor = model.vectors.row(list.front().visitor);
        add_scaled(std::span(queries.host).subspan(i * dim, dim), inverse_length(visitor), visitor);
        for (const Visit& visit : list) targets.add(visit.hub, visit.weight / batch);
        targets.end_row();
      }
      parcel.deliver(queries, targets);
    }
    backend.normalise_rows(vectors.values(), unit.matrix());
    backend.softmax_loss({.queries = {queries.device.data, batch, dim},
                          .keys = unit.matrix(),
                          .groups = groups.span(),
                          .bias = bias.span(),
                          .targets = targets.device(),
                          .temperature = kTemperature,
                          .keys_gradient = unit_gradient.matrix(),
                          .loss = loss.data()});
    backend.normalise_rows_backward(vectors.values(), unit_gradient.matrix(), vectors.new_gradient());
    vectors.update({.rate = kRate * (kSteps - step) / kSteps, .step = step + 1});
  }

  backend.normalise_rows(vectors.values(), unit.matrix());
  const std::vector<float> fitted = unit.download();
  for (HostMatrix* matrix : {&model.vectors, &model.trained})
    std::ranges::copy(fitted, matrix->row(model.types.first(hub)).begin());
}

}  // namespace carl
