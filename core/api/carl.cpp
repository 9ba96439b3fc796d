#include "core/api/carl.h"

#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "core/read/read_network.h"
#include "core/run/device.h"
#include "core/run/reporter.h"
#include "core/search/searcher.h"
#include "core/store/model_store.h"

namespace carl {

struct [[gnu::visibility("hidden")]] Engine::State {
  State(const std::string& folder, int threads)
      : model(load_model(folder)),
        backend(open_device(Device::cpu, {threads}, notes)),
        searcher({*backend, threads, notes}, model) {}

  std::unique_lock<std::mutex> take_turn() {
    std::unique_lock lock(mutex);
    notes.lines.clear();
    return lock;
  }

  Network parse(const std::string& records) {
    return parse_papers(model, data_for_new_papers(model.config.data, notes), records, "records");
  }

  Results answer(const Query& query, const Search& search) {
    const TypeId type = searcher.result_type(query, search.type);
    Filters filters{{}, search.min_links, search.since, search.exclude_linked};
    if (search.among) filters.among = searcher.find_candidates(type, *search.among);
    const Answer found = searcher.search(query, type, search.k, filters);
    Results results{{}, std::move(notes.lines)};
    results.notes.insert(results.notes.end(), found.notes.begin(), found.notes.end());
    for (const auto [node, cosine] : found.matches) {
      const NodeView view(searcher.index(), node);
      results.hits.push_back({std::string(view.type), std::string(view.id), std::string(view.name), cosine,
                              view.links, view.last_year});
    }
    return results;
  }

  std::mutex mutex;
  Notes notes;
  Model model;
  std::unique_ptr<Backend> backend;
  Searcher searcher;
};

Engine::Engine(const std::string& folder, int threads)
    : state_(std::make_unique<State>(folder, threads > 0 ? threads : available_threads())) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

std::int64_t Engine::dimensions() const {
  return state_->model.vectors.cols;
}

std::vector<std::string> Engine::types() const {
  return state_->model.types.names();
}

std::vector<float> Engine::vector_of(const std::string& node) const {
  const auto turn = state_->take_turn();
  return state_->searcher.node_query(node).vector;
}

std::vector<float> Engine::embed_text(const std::string& text) const {
  const auto turn = state_->take_turn();
  return state_->searcher.text_query(text).vector;
}

std::vector<Engine::Node> Engine::embed_papers(const std::string& records) const {
  const auto turn = state_->take_turn();
  const Network fresh = state_->parse(records);
  std::vector<Node> nodes;
  for (const auto& [type, found] : state_->searcher.embedder().embed(fresh).vectors) {
    for (Index row = 0; row < found.vectors.rows; ++row)
      nodes.push_back({type, found.ids[row], {found.vectors.row(row).begin(), found.vectors.row(row).end()}});
  }
  return nodes;
}

Engine::Results Engine::search_node(const std::string& node, const Search& search) const {
  const auto turn = state_->take_turn();
  return state_->answer(state_->searcher.node_query(node), search);
}

Engine::Results Engine::search_text(const std::string& text, const Search& search) const {
  const auto turn = state_->take_turn();
  return state_->answer(state_->searcher.text_query(text, search.type), search);
}

Engine::Results Engine::search_paper(const std::string& record, const Search& search) const {
  const auto turn = state_->take_turn();
  const std::vector<Query> queries = state_->searcher.record_queries(state_->parse(record));
  if (queries.size() != 1) throw InputError(fmt::format("give one paper, not {}", queries.size()));
  return state_->answer(queries.front(), search);
}

Engine::Results Engine::search_vector(const std::vector<float>& vector, const Search& search) const {
  const auto turn = state_->take_turn();
  if (std::ssize(vector) != dimensions() ||
      !std::ranges::all_of(vector, [](float x) { return std::isfinite(x); }))
    throw InputError(fmt::format("the vector must have {} finite values", dimensions()));
  return state_->answer({"the vector", state_->model.types.find(search.type), vector}, search);
}

}  // namespace carl
