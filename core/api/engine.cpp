// Loading and saving a model, and what it holds.
#include "core/api/state.h"
#include "core/export/record_tables.h"
#include "core/store/destination.h"
#include "core/store/folder_lock.h"

namespace carl {

std::string version() {
  return CARL_VERSION;
}

Engine::Engine(const std::string& folder, const Hardware& hardware)
    : state_(State::map(folder, Processors(hardware))) {}
Engine Engine::copy_of(const std::string& folder, const Hardware& hardware) {
  Engine engine(State::map(folder, Processors(hardware), Mapping::copy));
  engine.state_->check_files();
  return engine;
}
Engine::Engine(std::unique_ptr<State> state) : state_(std::move(state)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::save(const std::string& folder, bool force) const {
  if (folder.empty()) throw InputError("the name of the model's folder is empty");
  check_destination(folder, model_kind());
  const FolderLock lock(folder);
  if (!force) state_->guard(folder);
  state_->write(folder);
}

std::int64_t Engine::dimensions() const {
  return state_->model.vectors.cols();
}

std::vector<std::string> Engine::types() const {
  return state_->model.types.names();
}

const std::vector<std::string>& Engine::ids(const std::string& type) const {
  return state_->public_ids_of(state_->model.types.find(type));
}

std::vector<std::string> Engine::names(const std::string& type) const {
  const Model& model = state_->model;
  const TypeId number = model.types.find(type);
  std::vector<std::string> all;
  each_public_row(
      model.nodes[number], [&](Row row) { all.push_back(name_of(model, model.types.node(number, row))); },
      [&](const AliasRow& alias) { all.push_back(alias.name.empty() ? alias.id : alias.name); });
  return all;
}

const float* Engine::vectors(const std::string& type) const {
  return state_->public_vectors_of(state_->model.types.find(type));
}

Frame Engine::table(const std::string& name, Reporter* reporter) const {
  const Call call(reporter);
  return RecordTables(state_->model).frame(name);
}

std::map<std::string, std::vector<std::string>> Engine::table_settings() const {
  std::map<std::string, std::vector<std::string>> settings;
  const auto add = [&](const std::string& key, std::vector<std::string> names) {
    std::erase(names, "");
    if (!names.empty()) settings["data." + key] = std::move(names);
  };
  const Config::Data& data = state_->model.config.data;
  for (const auto& [type, table] : data.nodes) {
    add("nodes." + type + ".id", {table.id});
    add("nodes." + type + ".name", {table.name});
    add("nodes." + type + ".text", table.text);
    add("nodes." + type + ".time", {table.time});
  }
  for (const auto& [relation, table] : data.edges) {
    add("edges." + relation + ".from", {table.from});
    add("edges." + relation + ".to", {table.to});
    add("edges." + relation + ".columns", table.columns);
    add("edges." + relation + ".weight", {table.weight});
    add("edges." + relation + ".time", {table.time});
  }
  return settings;
}

Engine::Named Engine::find(const std::string& node, Reporter* reporter) const {
  Named found;
  state_->side_by_side(Call(reporter), [&](Session& session) {
    const NodeView view(session.searcher().index(), session.searcher().queries().find(node));
    found = {view.key(), std::string(view.name)};
  });
  return found;
}

std::vector<float> Engine::vector_of(const std::string& node, Reporter* reporter) const {
  std::span<const float> vector;
  state_->side_by_side(Call(reporter), [&](Session& session) {
    vector = state_->model.vectors.row(session.searcher().queries().find(node));
  });
  return {vector.begin(), vector.end()};
}

}  // namespace carl
