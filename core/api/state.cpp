#include "core/api/state.h"

#include "core/config/backend_options.h"
#include "core/model/public_rows.h"
#include "core/network/lookup.h"
#include "core/store/model_store.h"

namespace carl {

Session::Session(const Model& model, const Processors& processors)
    : processors_(processors),
      cpu_(open_cpu({processors.threads})),
      searcher_({*cpu_, processors.threads, *this}, model) {}

Embedder& Session::embedder() {
  if (embedder_) return *embedder_;
  ModelIndex& index = searcher_.index();
  const Config& config = index.model().config;
  device_ = open_device(processors_.device, backend_options(config, processors_.threads),
                        embedding_workload(config), *told_);
  return embedder_.emplace(RunContext{*device_, processors_.threads, *this}, index);
}

Session::Fresh Session::read(const Engine::Records& records, bool submissions) {
  ModelIndex& index = searcher_.index();
  if (!records.nodes.empty()) return {network_of(index.model(), given_nodes_of(records)), {}};
  Reporter& reporter = records.quiet ? quiet_ : *told_;
  const Config::Data data = data_of_records(records.data, index.model(), reporter);
  return {look_up(index.known(), data, submissions, processors_.threads, reporter), data.features};
}

Lineage Lineage::of_folder(const std::string& folder) {
  std::error_code absent;  // loading says so
  Provenance provenance;
  provenance.remember(folder);
  return {folder, std::filesystem::canonical(folder, absent).filename(), stated_origin(folder),
          std::move(provenance)};
}

std::unique_ptr<Engine::State> Engine::State::load(const std::string& folder, const Processors& processors) {
  Lineage lineage =
      Lineage::of_folder(folder);  // first, so that a model which replaces it meanwhile is guarded
  return std::make_unique<State>(load_model(folder, processors.threads), std::move(lineage), processors);
}

void Engine::State::in_turn(const Call& call, const std::function<void(Session&)>& work) {
  const std::scoped_lock lock(turns);
  Session& ours = session ? *session : session.emplace(model, processors);
  ours.report_to(call.reporter());
  try {
    work(ours);
  } catch (const NoSingleMatch& error) {
    std::vector<Hit> candidates;
    for (const NodeId node : error.candidates()) candidates.push_back(hit_of(ours.searcher().index(), node));
    throw UnknownNode(error.what(), std::move(candidates));
  } catch (const InputError&) {
    throw;
  } catch (...) {
    session.reset();  // an interruption may have left an index half made
    throw;
  }
}

void Engine::State::guard(const std::string& folder) {
  const std::scoped_lock lock(stamping);
  lineage.provenance.refuse_losses(folder, model);
}

const NamedVectors& Engine::State::public_rows(TypeId type) {
  const std::scoped_lock lock(copying);
  if (!copies.contains(type)) {
    std::vector<std::string> ids = public_ids(model.nodes[type]);
    HostMatrix vectors{std::ssize(ids), model.vectors.cols, public_vectors(model, type)};
    copies[type] = {std::move(ids), std::move(vectors)};
  }
  return copies[type];
}

void Engine::State::write(const std::string& folder) {
  // With its origin, so that a --resume of the training run leaves any added nodes alone.
  save_model(model, folder, lineage.origin, processors.threads);
  const std::scoped_lock lock(stamping);
  lineage.provenance.remember(folder);
}

Engine::Hit hit_of(ModelIndex& index, NodeId node) {
  const NodeView view(index, node);
  return {.type = std::string(view.type),
          .id = std::string(view.id),
          .name = std::string(view.name),
          .links = view.links,
          .last_year = view.last_year,
          .linked_to = std::string(view.linked_to)};
}

Engine::Records records_of_text(const std::string& papers) {
  return {.data = {.papers = {"records"}, .in_memory = {{"records", papers}}}, .quiet = true};
}

}  // namespace carl
