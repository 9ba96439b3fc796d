#include "core/api/carl.h"

#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "core/io/times.h"
#include "core/read/given_nodes.h"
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
    return parse_papers(searcher.index().known(), data_for_new_papers(model, notes), records, "records");
  }

  Network parse(std::span<const NewNode> nodes) const {
    std::vector<GivenNode> given;
    for (const auto& [type, id, name, text, time, edges] : nodes)
      given.push_back({type, id, name, text, time ? round_down(*time) : kNoTime, edges});
    return network_of(model, given);
  }

  std::vector<Node> embed(const Network& fresh) {
    std::vector<Node> nodes;
    for (const auto& [type, found] : searcher.queries().embedder().embed(fresh).vectors) {
      for (Index row = 0; row < found.vectors.rows; ++row)
        nodes.push_back(
            {type, found.ids[row], {found.vectors.row(row).begin(), found.vectors.row(row).end()}});
    }
    return nodes;
  }

  Results results_of(const Answer& answer) {
    ModelIndex& index = searcher.index();
    const auto named = [&](const std::vector<NodeId>& nodes) {
      std::vector<Named> all(nodes.size());
      std::ranges::transform(nodes, all.begin(), [&](NodeId node) {
        return Named{NodeView(index, node).key(), name_of(model, node)};
      });
      return all;
    };
    Results results{{}, std::move(notes.lines)};
    results.notes.insert(results.notes.end(), answer.notes.begin(), answer.notes.end());
    for (const auto& [node, score, cosine, reason] : answer.matches) {
      const NodeView view(index, node);
      const Description description = index.describe(node);
      results.hits.push_back({std::string(view.type),
                              std::string(view.id),
                              std::string(view.name),
                              cosine,
                              view.links,
                              view.last_year,
                              score,
                              {reason.words, named(reason.closest), named(reason.shared)},
                              {},
                              description.year,
                              description.doi,
                              description.citations});
      for (const Description::Group& group : description.groups)
        results.hits.back().linked[group.label] = group.names;
    }
    return results;
  }

  static SearchOptions ranked_by(const std::string& rank) {
    return {.rank = rank.empty() ? std::nullopt : std::optional(rank_named(rank)), .reasons = true};
  }

  Results answer(Query query, const Search& search) {
    SearchOptions options = ranked_by(search.rank);
    options.type = searcher.result_type(query, search.type);
    options.k = std::max<Index>(search.k, 0);
    options.filters = {{}, search.min_links, search.since, search.before, search.exclude_linked};
    if (search.among) options.filters.among = searcher.find_candidates(options.type, *search.among);
    searcher.queries().add_unlike(searcher.queries().find(search.unlike), query);
    return results_of(searcher.search(query, options));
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
  const auto vector = state_->model.vectors.row(state_->searcher.queries().find(node));
  return {vector.begin(), vector.end()};
}

std::vector<float> Engine::embed_text(const std::string& text) const {
  const auto turn = state_->take_turn();
  return state_->searcher.queries().embedder().embed_text(text, text_type(state_->model, ""));
}

std::vector<Engine::Node> Engine::embed_papers(const std::string& records) const {
  const auto turn = state_->take_turn();
  return state_->embed(state_->parse(records));
}

std::vector<Engine::Node> Engine::embed_new(const std::vector<NewNode>& nodes) const {
  const auto turn = state_->take_turn();
  return state_->embed(state_->parse(nodes));
}

Engine::Results Engine::search_node(const std::string& node, const Search& search) const {
  return search_nodes({node}, search);
}

Engine::Results Engine::search_nodes(const std::vector<std::string>& nodes, const Search& search) const {
  const auto turn = state_->take_turn();
  QueryMaker& queries = state_->searcher.queries();
  return state_->answer(queries.of_nodes(queries.find(nodes)), search);
}

Engine::Results Engine::search_text(const std::string& text, const Search& search) const {
  const auto turn = state_->take_turn();
  return state_->answer(state_->searcher.queries().of_text(text, search.type), search);
}

Engine::Results Engine::search_paper(const std::string& record, const Search& search) const {
  const auto turn = state_->take_turn();
  const std::vector<Query> queries = state_->searcher.queries().of_records(state_->parse(record));
  if (queries.size() != 1) throw InputError(fmt::format("give one paper, not {}", queries.size()));
  return state_->answer(queries.front(), search);
}

Engine::Results Engine::search_new(const NewNode& node, const Search& search) const {
  const auto turn = state_->take_turn();
  return state_->answer(state_->searcher.queries().of_records(state_->parse(std::span(&node, 1))).front(),
                        search);
}

Engine::Results Engine::search_vector(const std::vector<float>& vector, const Search& search) const {
  const auto turn = state_->take_turn();
  if (std::ssize(vector) != dimensions() ||
      !std::ranges::all_of(vector, [](float x) { return std::isfinite(x); }))
    throw InputError(fmt::format("the vector must have {} finite values", dimensions()));
  Search by_cosine = search;
  by_cosine.rank = "cosine";
  return state_->answer({"the vector", {{.type = state_->model.types.find(search.type), .vector = vector}}},
                        by_cosine);
}

Engine::Results Engine::score_pairs(const std::vector<std::pair<std::string, std::string>>& pairs,
                                    const std::string& rank) const {
  const auto turn = state_->take_turn();
  std::vector<std::pair<NodeId, NodeId>> nodes;
  for (const auto& [first, second] : pairs) {
    const NodeId from = state_->searcher.queries().find(first);
    nodes.emplace_back(from, state_->searcher.queries().find(second));
  }
  return state_->results_of({state_->searcher.score_pairs(nodes, State::ranked_by(rank))});
}

}  // namespace carl
