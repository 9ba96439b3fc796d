#include "core/api/state.h"

#include "core/config/backend_options.h"
#include "core/read/given_nodes.h"
#include "core/read/read_network.h"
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
  if (!records.nodes.empty()) {
    std::vector<GivenNode> given;
    given.reserve(records.nodes.size());
    for (const auto& [type, id, name, text, time, edges] : records.nodes)
      given.push_back({type, id, name, text, time ? round_down(*time) : kNoTime, edges});
    return {network_of(index.model(), given), {}};
  }
  Reporter& reporter = records.quiet ? quiet_ : *told_;
  const Config::Data data = data_of_records(records.data, index.model(), reporter);
  const ReadOptions options{
      .threads = processors_.threads, .known = &index.known(), .submissions = submissions};
  return {read_network(data, options, reporter), data.features};
}

Lineage Lineage::of_folder(const std::string& folder) {
  std::error_code absent;  // loading says so
  return {folder, std::filesystem::canonical(folder, absent).filename(), stated_origin(folder),
          Guarded::all_nodes, model_stamp(folder)};
}

std::unique_ptr<Engine::State> Engine::State::load(const std::string& folder, const Processors& processors) {
  Lineage lineage =
      Lineage::of_folder(folder);  // first, so that a model which replaces it meanwhile is guarded
  return std::make_unique<State>(load_model(folder), std::move(lineage), processors);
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
  if (lineage.stamp.empty() || lineage.stamp != model_stamp(folder))
    refuse_to_lose(lineage.guarded, folder, model);
}

void Engine::State::write(const std::string& folder) {
  // With its origin, so that a --resume of the training run leaves any added nodes alone.
  save_model(model, folder, lineage.origin, processors.threads);
  const std::scoped_lock lock(stamping);
  lineage.stamp = model_stamp(folder);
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
