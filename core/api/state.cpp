#include "core/api/state.h"

#include "core/config/backend_options.h"
#include "core/model/public_rows.h"
#include "core/network/lookup.h"
#include "core/store/checksums.h"
#include "core/store/model_store.h"

namespace carl {
namespace {

/// Makes the session if it is null.
void use_session(const Engine::State& state, std::unique_ptr<Session>& session, const Call& call,
                 const std::function<void(Session&)>& work) {
  const ModelIndex& index = state.index.value();
  if (!session) session = std::make_unique<Session>(index, state.processors);
  session->report_to(call.reporter());
  try {
    work(*session);
  } catch (const NoSingleMatch& error) {
    std::vector<Engine::Hit> candidates;
    for (const NodeId node : error.candidates()) candidates.push_back(hit_of(index, node));
    throw Engine::UnknownNode(error.what(), std::move(candidates));
  } catch (const InputError&) {
    throw;
  } catch (...) {
    session.reset();  // an interruption may have left something half made
    throw;
  }
}

}  // namespace

Session::Session(const ModelIndex& index, const Processors& processors)
    : processors_(processors),
      cpu_(open_cpu({processors.threads})),
      searcher_({*cpu_, processors.threads, *this}, index) {}

Embedder& Session::embedder() {
  if (embedder_) return *embedder_;
  const ModelIndex& index = searcher_.index();
  const Config& config = index.model().config;
  device_ = open_device(processors_.device, backend_options(config, processors_.threads),
                        embedding_workload(config), *told_);
  return embedder_.emplace(RunContext{*device_, processors_.threads, *this}, index);
}

void Session::search_on_device() {
  const Workload work{{Operation::multiply, Operation::top_k}, searcher_.index().model().config.model.dim};
  if (!exact_device_)
    exact_device_ = open_device(processors_.device, {.threads = processors_.threads, .half_precision = false},
                                work, *told_);
  searcher_.rank_by_cosine_on(*exact_device_);
}

Session::Fresh Session::read(const Engine::Records& records, bool submissions) {
  const ModelIndex& index = searcher_.index();
  if (!records.nodes.empty()) return {network_of(index.model(), given_nodes_of(records)), {}};
  Reporter& reporter = records.quiet ? quiet_ : *told_;
  const Config::Data data = data_of_records(records.data, index.model(), reporter);
  return {look_up(index.known(), data, submissions, processors_.threads, reporter), data.features};
}

ModelSource ModelSource::of_folder(const std::string& folder) {
  std::error_code absent;  // loading says so
  Provenance provenance;
  provenance.remember(folder);
  return {folder, std::filesystem::canonical(folder, absent).filename(), stated_origin(folder),
          std::move(provenance)};
}

Engine::State::State(MappedModel stored, ModelSource from, const Processors& hardware)
    : model(std::move(stored.model)),
      source(std::move(from)),
      processors(hardware),
      index(std::in_place, model, hardware.threads, std::move(stored.files)) {}

// Each takes the source first, so that a model which replaces this one meanwhile is guarded.
std::unique_ptr<Engine::State> Engine::State::load(const std::string& folder, const Processors& processors) {
  ModelSource source = ModelSource::of_folder(folder);
  return std::make_unique<State>(MappedModel{load_model(folder, processors.threads)}, std::move(source),
                                 processors);
}

std::unique_ptr<Engine::State> Engine::State::map(const std::string& folder, const Processors& processors,
                                                  Mapping mapping) {
  ModelSource source = ModelSource::of_folder(folder);
  return std::make_unique<State>(map_model(folder, processors.threads, mapping), std::move(source),
                                 processors);
}

void Engine::State::side_by_side(const Call& call, const std::function<void(Session&)>& work) {
  std::unique_ptr<Session> session;
  if (const std::scoped_lock lock(lending_); !idle_sessions_.empty()) {
    session = std::move(idle_sessions_.back());
    idle_sessions_.pop_back();
  }
  const auto give_back = [&] {
    const std::scoped_lock lock(lending_);
    idle_sessions_.push_back(std::move(session));
  };
  try {
    use_session(*this, session, call, work);
  } catch (const InputError&) {
    give_back();
    throw;
  }
  give_back();
}

void Engine::State::in_turn(const Call& call, const std::function<void(Session&)>& work) {
  const std::scoped_lock lock(taking_turns_);
  use_session(*this, shared_session_, call, work);
}

void Engine::State::check_files() const {
  check_every_block(index.value().stored().files(), processors.threads);
}

void Engine::State::forget_indexes() {
  shared_session_.reset();
  idle_sessions_.clear();
  index.emplace(model, processors.threads);
}

void Engine::State::guard(const std::string& folder) {
  const std::scoped_lock lock(stamping);
  source.provenance.refuse_losses(folder, model);
}

const NamedVectors& Engine::State::copy_of_public_rows(TypeId type) {
  const std::scoped_lock lock(copying_);
  if (!copies_.contains(type)) {
    std::vector<std::string> ids = public_ids(model.nodes[type]);
    HostMatrix vectors{std::ssize(ids), model.vectors.cols(), public_vectors(model, type)};
    copies_[type] = {std::move(ids), std::move(vectors)};
  }
  return copies_[type];
}

const std::vector<std::string>& Engine::State::public_ids_of(TypeId type) {
  const NodeSet& nodes = model.nodes[type];
  return nodes.alias_rows.empty() ? nodes.ids.all() : copy_of_public_rows(type).ids;
}

const float* Engine::State::public_vectors_of(TypeId type) {
  if (!model.nodes[type].alias_rows.empty()) return copy_of_public_rows(type).vectors.values.data();
  return model.vectors.slice(model.types.first(type), model.types.count(type)).data();
}

void Engine::State::write(const std::string& folder) {
  check_files();
  // With its origin, so that a --resume of the training run leaves any added nodes alone.
  save_model(model, folder, source.origin, processors.threads);
  const std::scoped_lock lock(stamping);
  source.provenance.remember(folder);
}

Engine::Hit hit_of(const ModelIndex& index, NodeId node) {
  const Model& model = index.model();
  const NodeView view(index, node);
  return {.type = std::string(view.type),
          .id = std::string(view.id),
          .name = std::string(view.name),
          .links = view.links,
          .last_year = view.last_year,
          .linked_to = std::string(view.linked_to),
          .row = public_row(model.nodes[model.types.type_of(node)], model.types.row_of(node))};
}

void add_description(const ModelIndex& index, NodeId node, Engine::Hit& hit) {
  const TopicId subtopic = index.subtopic_of(node);
  if (subtopic != kNoTopic) hit.topic = index.topics().id(subtopic);
  Description description = index.describe(node);
  hit.description = description.text();
  hit.year = description.year;
  hit.doi = std::move(description.doi);
  hit.citations = description.citations;
  for (Description::Group& group : description.groups) {
    if (group.single) hit.single.push_back(group.label);
    hit.linked.emplace(std::move(group.label), std::move(group.names));
  }
}

void add_abstract(const ModelIndex& index, NodeId node, Engine::Hit& hit) {
  const Model& model = index.model();
  if (model.has_text(model.types.type_of(node))) hit.abstract = abstract_of(model, node);
}

}  // namespace carl
