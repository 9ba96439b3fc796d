// Vectors for new nodes.
#include <fmt/format.h>

#include "core/api/state.h"
#include "core/api/vector_output.h"
#include "core/model/vector_math.h"

namespace carl {
namespace {

TypeId type_with_text(const Model& model, const std::string& requested) {
  const TypeId type = text_type(model, requested);
  if (!requested.empty() && type != model.types.find(requested))
    throw InputError(fmt::format("the model has no text on the type {}", requested));
  return type;
}

}  // namespace

void Engine::prepare_to_embed(const Dataset& records, const Inference& inference, Reporter* reporter) const {
  placement_named(inference.method);
  const Call call(reporter);
  state_->check_files();
  state_->in_turn(call, [](Session& session) { session.embedder().prepare(); });
  data_of_records(records, state_->model, call.reporter());
}

Engine::Vectors Engine::embed_text(const std::string& text, const std::string& type,
                                   const Inference& inference, Reporter* reporter) const {
  const Call call(reporter);
  const Model& model = state_->model;
  placement_named(inference.method);
  check_vector_output(model, {}, inference.out);
  const TypeId number = type_with_text(model, type);
  Vectors found{model.types.name(number), {"text"}, {}};
  state_->in_turn(call,
                  [&](Session& session) { found.values = session.embedder().embed_text(text, number); });
  write_vector_output(model, {}, {&found, 1}, inference.out, call.reporter());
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
        fmt::format("the vector is zero for {} of the {} texts, with no word that the model knows: {}",
                    blank.size(), texts.size(), some_of(blank)));
  }
  return std::move(vectors.values);
}

std::vector<Engine::Vectors> Engine::embed(const Records& records, const Inference& inference,
                                           Reporter* reporter) const {
  const Call call(reporter);
  const Model& model = state_->model;
  const Placement method = placement_named(inference.method);
  check_vector_output(model, {}, inference.out);  // before the wait for the records
  std::vector<Vectors> all;
  state_->in_turn(call, [&](Session& session) {
    Embedder& embedder = session.embedder();
    const auto [network, features] = session.read(records, false);
    check_vector_output(model, features, inference.out);
    Embedding embedding = embedder.embed(network, features, method);
    all = take_vectors(model, embedding);
    write_vector_output(model, network, all, inference.out, call.reporter());
  });
  return all;
}

}  // namespace carl
