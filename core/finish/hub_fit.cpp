#include "core/finish/hub_fit.h"

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "kernels/batch_upload.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kSteps = 50;
constexpr float kRate = 0.02F;
constexpr float kTemperature = 0.25F;
/// Where a node goes next depends on where it went lately: the half-life is this share of the walks'.
constexpr double kHalfLife = 0.5;
/// A step takes all visitors, or a sample that keeps its logits within this count.
constexpr Index kMaxLogits = Index{1} << 22;
/// The old visitors that new hubs are fitted against.
constexpr Index kOldVisitors = 2048;

Index visitors_per_step(Index visitors, Index hubs) {
  return std::min(visitors, std::clamp<Index>(kMaxLogits / hubs, 256, 16384));
}

/// Unit vectors for `count` hubs, which are numbered after the frozen ones.
HostMatrix fit(Backend& backend, const HubVisits& visits, const HostMatrix& visitors,
               std::span<const float> frozen, Index count, RandomKey key) {
  const Index dim = visitors.cols;
  const Index first = std::ssize(frozen) / dim;
  const auto hubs = static_cast<std::int32_t>(first + count);

  HostMatrix start = HostMatrix::zeros(count, dim);
  for (const HubVisit& visit : visits.values) {
    const auto visitor = visitors.row(visit.visitor);
    if (visit.hub >= first)
      add_scaled(start.row(visit.hub - first), visit.weight * inverse_length(visitor), visitor);
  }
  for (Row row{}; row < count; ++row) set_length(start.row(row));
  Parameter vectors(to_device(backend, start));
  const JoinedRows directions{.first = vectors.values(), .unit = true};

  const Index batch = visitors_per_step(visits.size(), hubs);
  const Buffer<float> unit(backend, hubs, dim);
  if (first > 0) backend.upload(unit.data(), frozen.data(), frozen.size_bytes());
  const Output moving = unit.matrix().slice(first, count);
  const Buffer<float> unit_gradient(backend, hubs, dim);
  const Buffer<float> bias(backend, std::vector<float>(hubs));
  const Buffer<double> loss(backend, std::vector<double>(1));
  const Buffer<std::int32_t> groups(backend, std::vector<std::int32_t>{0, hubs});
  Staged<float> queries;
  StagedSparse targets;
  BatchUpload upload(backend);
  Random random(key);

  for (Index step = 0; step < kSteps; ++step) {
    if (step == 0 || batch < visits.size()) {
      queries.host.assign(batch * dim, 0);
      targets.clear();
      for (Index i = 0; i < batch; ++i) {
        const auto list =
            visits[batch < visits.size() ? random.below(static_cast<std::uint32_t>(visits.size())) : i];
        const auto visitor = visitors.row(list.front().visitor);
        add_scaled(std::span(queries.host).subspan(i * dim, dim), inverse_length(visitor), visitor);
        for (const HubVisit& visit : list) targets.add(visit.hub, visit.weight / batch);
        targets.end_row();
      }
      upload.deliver(queries, targets);
    }
    backend.join_rows(directions, moving);
    backend.softmax_loss({.queries = {queries.device.data, batch, dim},
                          .keys = unit.matrix(),
                          .groups = groups.span(),
                          .bias = bias.span(),
                          .targets = targets.device(),
                          .temperature = kTemperature,
                          .keys_gradient = unit_gradient.matrix(),
                          .loss = loss.data()});
    backend.join_rows_backward(directions, unit_gradient.matrix().slice(first, count),
                               {vectors.new_gradient()});
    backend.adam({{vectors.update({.rate = kRate * (kSteps - step) / kSteps, .step = step + 1})}});
  }

  backend.join_rows(directions, moving);
  return to_host(backend, moving);
}

/// By the neighbours of each hub's neighbours or, where those have none, by the latter themselves.
std::vector<HubVisit> visits_to(const Model& model, const Graph& graph, TypeId hub) {
  std::vector<HubVisit> visits;
  for (const Adjacency& spokes : graph.leaving(hub)) {
    for (Row row{}; row < model.types.count(hub); ++row) {
      const float* weight = spokes.weights(model.types.node(hub, row)).data();
      for (const NodeId near : spokes.neighbours(model.types.node(hub, row))) {
        const std::size_t before = visits.size();
        for (const Adjacency& edges : graph.leaving(spokes.to())) {
          if (!visits_through(model, spokes.to(), edges.to())) continue;
          for (const NodeId far : edges.neighbours(near)) visits.push_back({far, row, *weight});
        }
        if (visits.size() == before) visits.push_back({near, row, *weight});
        ++weight;
      }
    }
  }
  return visits;
}

}  // namespace

bool visits_through(const Model& model, TypeId near, TypeId far) {
  return model.has_content(near) && !model.has_content(far) && !model.is_hub(far);
}

HubVisits list_visits(const Model& model, const Ages& ages, TypeId hub, int threads) {
  const Graph graph(
      model.types, model.relations,
      [&](int r, Index i) { return ages.weigh(model.relations[r].edges[i], kHalfLife * model.half_life()); },
      threads);
  std::vector<HubVisit> visits = visits_to(model, graph, hub);
  HubVisits by_visitor = grouped(model.types.nodes(), visits, &HubVisit::visitor, std::identity());
  parallel_each(by_visitor.size(), threads, [&](Index node) {
    std::sort(by_visitor.values.begin() + by_visitor.offsets[node],
              by_visitor.values.begin() + by_visitor.offsets[node + 1]);
  });
  visits = std::move(by_visitor.values);
  HubVisits lists;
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

void fit_hub_type(const RunContext& context, const Ages& ages, TypeId hub, Model& model) {
  const HubVisits visits = list_visits(model, ages, hub, context.threads);
  if (visits.size() == 0) return;
  const HostMatrix fitted = fit(context.backend, visits, model.vectors.all(), {}, model.types.count(hub),
                                stream_key(model.config, Draws::hubs).fork(hub));
  for (HostMatrix* matrix : {&model.vectors.own(), &model.trained.own()})
    std::ranges::copy(fitted.values, matrix->row(model.types.first(hub)).begin());
}

Index hub_fit_bytes(const Backend& backend, const Model& model, TypeId hub) {
  constexpr Index kRowsPerHub = 6;  // its vector and its direction, their gradients, and Adam's moments
  const Index hubs = model.types.count(hub);
  if (hubs == 0) return 0;
  const Index dim = model.config.model.dim;
  const Index batch = visitors_per_step(model.types.nodes(), hubs);
  Index edges = 0;
  for (const Relation& relation : model.relations) edges += std::ssize(relation.edges);
  const Index visits = std::min(batch * hubs, edges);
  const Index upload = BatchUpload::bytes_for({batch * dim, batch + 1, visits, visits});
  return float_bytes(hubs, kRowsPerHub * dim + 1) + upload +
         backend.scratch_bytes({.softmax_queries = batch, .softmax_keys = hubs});
}

HostMatrix fit_new_hubs(const RunContext& context, const Model& model, TypeId hub,
                        const HubVisits& old_visits, const std::vector<NewVisit>& new_visits, Index count) {
  HubVisits visits;
  HostMatrix visitors = HostMatrix::zeros(0, model.vectors.cols());
  const auto end_visitor = [&](std::span<const float> vector) {
    visitors.add_row(vector);
    visits.end_list();
  };
  const Index stride = 1 + old_visits.size() / kOldVisitors;
  for (Index i = 0; i < old_visits.size(); i += stride) {
    for (const HubVisit& visit : old_visits[i])
      visits.values.push_back({static_cast<NodeId>(visitors.rows), visit.hub, visit.weight * stride});
    end_visitor(model.vectors.row(old_visits[i].front().visitor));
  }
  for (const NewVisit& visit : new_visits) {
    visits.values.push_back({static_cast<NodeId>(visitors.rows),
                             static_cast<Row>(model.types.count(hub) + visit.hub), visit.weight});
    end_visitor(visit.visitor);
  }
  return fit(context.backend, visits, visitors,
             model.vectors.slice(model.types.first(hub), model.types.count(hub)), count,
             stream_key(model.config, Draws::hubs).fork(hub));
}

}  // namespace carl
