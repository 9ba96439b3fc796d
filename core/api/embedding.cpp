// Vectors for new nodes, and extending a model with them.
#include <fmt/format.h>

#include "core/api/state.h"
#include "core/io/output_file.h"
#include "core/model/vector_math.h"
#include "core/new_nodes/growth.h"
#include "core/store/destination.h"
#include "core/store/merges.h"
#include "core/store/model_lock.h"
#include "core/train/further.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// Throws InputError if vectors in `out` would replace a model's, or a file of features.
void check_out(const Model& model, const FeatureFiles& features, const fs::path& out,
               const fs::path& new_model = {}) {
  if (out.empty()) return;
  const auto whole = [](const fs::path& folder) { return fs::weakly_canonical(fs::absolute(folder) / ""); };
  if (is_model_folder(out) || (!new_model.empty() && whole(out) == whole(new_model))) {
    throw InputError(
        fmt::format("{} is a model, whose vectors would be overwritten; choose another --out", out.string()));
  }
  for (const FeatureFiles* files : {&model.config.data.features, &features}) {
    for (const auto& [name, file] : *files) {
      for (const std::string& type : model.types.names()) {
        std::error_code absent;
        if (!fs::equivalent(file, out / (type + ".npy"), absent)) continue;
        throw InputError(fmt::format("the output would overwrite the features in {}; choose another --out",
                                     file.string()));
      }
    }
  }
}

/// Each type of the records has an entry, even if it has no vector. Types with content come first.
std::vector<Engine::Vectors> take_vectors(const Model& model, Embedding& embedding) {
  const NewRecords& records = embedding.records;
  for (TypeId type = 0; type < records.fresh.types.size(); ++type) {
    if (records.fresh.types.count(type) > 0)
      embedding.vectors.try_emplace(model.types.name(records.model_types[type]));
  }
  std::vector<Engine::Vectors> all;
  for (const bool content : {true, false}) {
    for (auto& [type, found] : embedding.vectors) {
      if (model.has_content(model.types.find(type)) == content)
        all.push_back({type, std::move(found.ids), std::move(found.vectors.values)});
    }
  }
  return all;
}

void write_vectors(const Model& model, const Topology& records, std::span<const Engine::Vectors> results,
                   const fs::path& folder, Reporter& reporter) {
  if (folder.empty()) return;
  const ScratchFolder scratch(folder);
  for (const auto& [type, ids, values] : results)
    write_named_vectors(scratch.path(), type, ids, values, model.vectors.cols);
  write_merges(records, scratch.path());
  // An earlier run's vectors would otherwise pass for this one's.
  for (const std::string& type : model.types.names()) {
    if (std::ranges::count(results, type, &Engine::Vectors::type) > 0 ||
        !fs::exists(folder / (type + ".ids")))
      continue;
    for (const char* extension : {".npy", ".ids"}) fs::remove(folder / (type + extension));
  }
  fs::rename(scratch.path() / kMergesFile, folder / kMergesFile);
  for (const auto& [type, ids, values] : results) {
    for (const char* extension : {".ids", ".npy"})
      fs::rename(scratch.path() / (type + extension), folder / (type + extension));
    reporter.note(fmt::format("Wrote {} to {}.npy, and their ids beside it",
                              counted(std::ssize(ids), "vector"), (folder / type).string()));
  }
}

TypeId type_with_text(const Model& model, const std::string& requested) {
  const TypeId type = text_type(model, requested);
  if (!requested.empty() && type != model.types.find(requested))
    throw InputError(fmt::format("the model has no text on the type {}", requested));
  return type;
}

std::vector<Engine::Node> one_by_one(const std::vector<Engine::Vectors>& types, Index dim) {
  std::vector<Engine::Node> nodes;
  for (const auto& [type, ids, values] : types) {
    for (auto row = values.begin(); const std::string& id : ids) {
      nodes.push_back({type, id, {row, row + dim}});
      row += dim;
    }
  }
  std::ranges::stable_sort(nodes, {}, &Engine::Node::type);
  return nodes;
}

/// Reads and embeds the records, and passes them to `use` while the session is still held.
void with_embedding(Engine::State& state, const Call& call, const Engine::Records& records,
                    const Inference& inference, const std::function<void(Embedding&)>& use,
                    const fs::path& new_model = {}) {
  const Placement method = placement_named(inference.method);
  check_out(state.model, {}, inference.out, new_model);  // before the wait for the records
  state.in_turn(call, [&](Session& session) {
    Embedder& embedder = session.embedder();
    const auto [network, features] = session.read(records, false);
    check_out(state.model, features, inference.out, new_model);
    Embedding embedding = embedder.embed(network, features, method);
    use(embedding);
  });
}

}  // namespace

void Engine::prepare_to_embed(const Dataset& records, const Inference& inference, Reporter* reporter) const {
  placement_named(inference.method);
  const Call call(reporter);
  state_->in_turn(call, [](Session& session) { session.embedder().prepare(); });
  data_of_records(records, state_->model, call.reporter());
}

std::vector<float> Engine::embed_text(const std::string& text) const {
  return embed_text(text, "", {}).values;
}

Engine::Vectors Engine::embed_text(const std::string& text, const std::string& type,
                                   const Inference& inference, Reporter* reporter) const {
  const Call call(reporter);
  const Model& model = state_->model;
  placement_named(inference.method);
  check_out(model, {}, inference.out);
  const TypeId number = type_with_text(model, type);
  Vectors found{model.types.name(number), {"text"}, {}};
  state_->in_turn(call,
                  [&](Session& session) { found.values = session.embedder().embed_text(text, number); });
  write_vectors(model, {}, {&found, 1}, inference.out, call.reporter());
  return found;
}

std::vector<float> Engine::embed_texts(const std::vector<std::string>& texts, const std::string& type,
                                       Reporter* reporter) const {
  const Call call(reporter);
  const TypeId number = type_with_text(state_->model, type);
  HostMatrix vectors;
  state_->in_turn(
      call, [&](Session& session) { vectors = session.embedder().text_vectors(texts, number).vectors; });
  std::vector<std::string> blank;
  for (Index row = 0; row < vectors.rows; ++row) {
    if (inverse_length(vectors.row(row)) == 0) blank.push_back(fmt::format("'{:.40}'", one_line(texts[row])));
  }
  if (!blank.empty()) {
    call.reporter().warn(
        fmt::format("{} of the {} texts have no word that the model knows, and get zeros: {}", blank.size(),
                    texts.size(), some_of(blank)));
  }
  return std::move(vectors.values);
}

std::vector<Engine::Node> Engine::embed_papers(const std::string& records) const {
  return one_by_one(embed(records_of_text(records)), dimensions());
}

std::vector<Engine::Node> Engine::embed_new(const std::vector<NewNode>& nodes) const {
  if (nodes.empty()) throw InputError("give at least one new node");
  return one_by_one(embed({.nodes = nodes}), dimensions());
}

std::vector<Engine::Vectors> Engine::embed(const Records& records, const Inference& inference,
                                           Reporter* reporter) const {
  const Call call(reporter);
  std::vector<Vectors> all;
  with_embedding(*state_, call, records, inference, [&](Embedding& embedding) {
    all = take_vectors(state_->model, embedding);
    write_vectors(state_->model, embedding.records.fresh, all, inference.out, call.reporter());
  });
  return all;
}

Engine Engine::extended(const Records& records, const std::string& method, Reporter* reporter) const {
  const Call call(reporter);
  Model larger;
  with_embedding(*state_, call, records, {method}, [&](Embedding& embedding) {
    larger = extend(state_->model, embedding.records, call.reporter());
  });
  note_if_training_is_due(larger, call.reporter());
  const std::scoped_lock lock(state_->stamping);
  return Engine(std::make_unique<State>(std::move(larger), state_->lineage, state_->processors));
}

void extend_folder(const std::string& from, const std::string& to, const Engine::Records& records,
                   const Inference& inference, bool force, const Hardware& hardware, Reporter* reporter) {
  const Call call(reporter);
  check_model_destination(to);
  const ModelLock lock(to);
  const auto state = Engine::State::load(from, Processors(hardware));
  const auto finish = [&](Embedding& embedding) {
    state->model = extend(std::move(state->model), embedding.records, call.reporter());
    // Whatever is refused is refused before anything is written.
    if (!force) state->guard(to);
    write_vectors(state->model, embedding.records.fresh, take_vectors(state->model, embedding), inference.out,
                  call.reporter());
    state->write(to);
  };
  with_embedding(*state, call, records, inference, finish, to);
  call.reporter().note(fmt::format("Wrote the extended model to {}", to));
  note_if_training_is_due(state->model, call.reporter());
}

}  // namespace carl
