#include "core/search/searcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/times.h"
#include "core/model/vector_math.h"
#include "core/search/linked.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// Queries are multiplied together, as many as keep their products within this count.
constexpr Index kMaxProducts = Index{1} << 24;

/// The best k of the open rows of the type that starts at `first`, by a heap that few rows ever enter.
std::vector<Hit> best(NodeId first, std::span<const float> products, const std::vector<float>& scales,
                      const std::vector<bool>& open, Index k) {
  const auto better = [](const Hit& a, const Hit& b) {
    return a.cosine != b.cosine ? a.cosine > b.cosine : a.node < b.node;
  };
  std::vector<Hit> heap;
  for (std::int32_t row = 0; row < std::ssize(products) && k > 0; ++row) {
    const Hit match{NodeId{first + row}, products[row] * scales[row]};
    if ((std::ssize(heap) == k && match.cosine <= heap.front().cosine) || !open[row]) continue;
    heap.push_back(match);
    std::ranges::push_heap(heap, better);
    if (std::ssize(heap) <= k) continue;
    std::ranges::pop_heap(heap, better);
    heap.pop_back();
  }
  std::ranges::sort(heap, better);
  return heap;
}

void warn_of(const std::vector<std::string>& entries, std::string_view fault, Reporter& reporter) {
  if (entries.empty()) return;
  reporter.warn(fmt::format("candidates that are left out, as they {}: {}", fault, fmt::join(entries, "; ")));
}

}  // namespace

bool is_blank(const Query& query) {
  return inverse_length(query.vector) == 0;
}

std::string why_blank(const Query& query) {
  return fmt::format("{} has no word or link that the model knows", query.label);
}

Searcher::Searcher(const RunContext& context, const Model& model)
    : context_(context), index_(model), finder_(index_), inverse_lengths_(model.types.size()) {
  if (!context.backend.is_host()) throw std::logic_error("searches need the CPU back end");
}

void Searcher::prepare() {
  for (TypeId type = 0; type < index_.model().types.size(); ++type) {
    index_.find(type, "");
    index_.is_hub(type);
    finder_.names(type);
    inverse_lengths(type);
  }
  index_.histories();
  embedder();
}

Embedder& Searcher::embedder() {
  if (!embedder_) embedder_.emplace(context_, index_);
  return *embedder_;
}

Query Searcher::node_query(const std::string& typed) {
  const Model& model = index_.model();
  const NodeId node = finder_.find(typed);
  const NodeView view(index_, node);
  if (view.id != typed.substr(typed.find(':') + 1)) {
    context_.reporter.note(fmt::format("Taking '{}' for {}{}", typed, view.key(),
                                       view.name == view.id ? "" : fmt::format(" ({})", view.name)));
  }
  const auto vector = model.vectors.row(node);
  return {view.key(), model.types.type_of(node), {vector.begin(), vector.end()}, node};
}

Query Searcher::text_query(const std::string& text, const std::string& requested_type) {
  const TypeId type = text_type(index_.model(), requested_type);
  return {"text", type, embedder().embed_text(text, type)};
}

std::vector<Query> Searcher::record_queries(const Network& fresh, const FeatureFiles& features) {
  const Model& model = index_.model();
  const auto [records, vectors] = embedder().embed_records(fresh, features);
  std::vector<Query> queries;
  for (TypeId type = 0; type < fresh.types.size(); ++type) {
    const std::string& name = model.types.name(records.model_types[type]);
    if (!vectors.contains(name)) {
      if (const Index count = fresh.nodes[type].described; count > 0) {
        context_.reporter.warn(
            fmt::format("{} records of type {} are no queries, as the model reads no text of it; add them "
                        "with carl_infer --extend, and use --node",
                        count, name));
      }
      continue;
    }
    const NamedVectors& found = vectors.at(name);
    for (Row row{}; row < found.vectors.rows; ++row) {
      const NodeId node = fresh.types.node(type, row);
      const auto vector = found.vectors.row(row);
      Query& query = queries.emplace_back(
          Query{name + ':' + found.ids[row], records.model_types[type], {vector.begin(), vector.end()}});
      if (records.old[node] >= 0 && !std::ranges::binary_search(records.retitled, node))
        query.node = records.old[node];
      for (const Adjacency& edges : records.graph.leaving(type)) {
        for (const NodeId other : edges.neighbours(node)) {
          const std::string& their_name = fresh.nodes[edges.to()].names[fresh.types.row_of(other)];
          if (records.old[other] >= 0) {
            query.neighbours.push_back(records.old[other]);
          } else if (records.is_new(other) && !records.is_described(other)) {
            query.strangers.emplace_back(records.model_type(other),
                                         their_name.empty() ? records.id(other) : their_name);
          }
        }
      }
    }
  }
  if (queries.empty()) throw InputError("the data has no record of a type that the model reads");
  return queries;
}

std::vector<NodeId> Searcher::find_candidates(TypeId type, const std::vector<std::string>& typed) {
  const std::string& noun = index_.model().types.name(type);
  std::vector<NodeId> nodes;
  std::vector<std::string> unknown;
  std::vector<std::string> unclear;
  for (const std::string& entry : typed) {
    const bool keyed = entry.starts_with(noun + ':') && !index_.find(type, entry);
    const std::vector<NodeId> found = finder_.matches(type, entry.substr(keyed ? noun.size() + 1 : 0));
    if (found.size() == 1) {
      nodes.push_back(found.front());
    } else {
      (found.empty() ? unknown : unclear).push_back(entry);
    }
  }
  warn_of(unknown, fmt::format("fit no {} of the model", noun), context_.reporter);
  warn_of(unclear, fmt::format("fit more than one {}, and so need an id", noun), context_.reporter);
  if (nodes.empty()) throw InputError(fmt::format("none of the candidates is one {} of the model", noun));
  return nodes;
}

const std::vector<float>& Searcher::inverse_lengths(TypeId type) {
  const Model& model = index_.model();
  std::vector<float>& scales = inverse_lengths_[type];
  if (!scales.empty()) return scales;
  scales.resize(model.types.count(type));
  parallel_for(std::ssize(scales), Index{1} << 16, context_.threads, [&](Index begin, Index end) {
    for (auto row = static_cast<Row>(begin); row < end; ++row)
      scales[row] = inverse_length(model.vectors.row(model.types.node(type, row)));
  });
  return scales;
}

std::vector<bool> Searcher::passing(TypeId type, const Filters& filters) {
  const NodeTypes& types = index_.model().types;
  std::vector<bool> open(types.count(type), !filters.among);
  for (const NodeId node : filters.among.value_or(std::vector<NodeId>{})) {
    if (types.type_of(node) == type) open[types.row_of(node)] = true;
  }
  if (filters.min_links == 0 && !filters.since) return open;

  const auto histories = std::span(index_.histories()).subspan(types.first(type), types.count(type));
  if (filters.since &&
      std::ranges::all_of(histories, [](const auto& one) { return std::isnan(one.last_time); }))
    throw InputError(
        fmt::format("no {} of the model has a time, so none is active since any", types.name(type)));
  for (Row row{}; row < types.count(type); ++row) {
    const bool recent = !filters.since || histories[row].last_time >= round_down(*filters.since);
    if (!recent || histories[row].links < filters.min_links) open[row] = false;
  }
  return open;
}

Answer Searcher::search(const Query& query, TypeId type, Index k, const Filters& filters) {
  if (is_blank(query)) throw InputError(why_blank(query));
  Answer result;
  search({&query, 1}, type, k, filters, [&](const Query&, const Answer& answer) { result = answer; });
  return result;
}

void Searcher::search(std::span<const Query> queries, TypeId type, Index k, const Filters& filters,
                      const std::function<void(const Query&, const Answer&)>& visit) {
  const Model& model = index_.model();
  const NodeId first = model.types.first(type);
  const Input table{model.vectors.slice(first, model.types.count(type)).data(), model.types.count(type),
                    model.vectors.cols};
  const std::vector<bool> open_to_all = passing(type, filters);
  const Index together = std::clamp<Index>(kMaxProducts / std::max<Index>(table.rows, 1), 1, 256);

  for (Index begin = 0; begin < std::ssize(queries); begin += together) {
    const auto group = queries.subspan(begin, std::min(together, std::ssize(queries) - begin));
    std::vector<float> stacked;
    for (const Query& query : group) stacked.insert(stacked.end(), query.vector.begin(), query.vector.end());
    products_.resize(std::max<std::size_t>(products_.size(), group.size() * table.rows));
    const Output products{products_.data(), std::ssize(group), table.rows};
    context_.backend.multiply({stacked.data(), products.rows, table.cols}, table, Transpose::right, products,
                              Write::overwrite);

    for (Index i = 0; i < products.rows; ++i) {
      const Query& query = group[i];
      Answer answer;
      if (!is_blank(query)) {
        std::vector<bool> open = open_to_all;
        if (query.node && query.type == type) open[*query.node - first] = false;
        if (filters.exclude_linked) {
          for (const NodeId node : linked_nodes(index_, finder_, query, type, answer.notes))
            open[node - first] = false;
        }
        answer.matches = best(first, {products.row(i), products.row(i + 1)}, inverse_lengths(type), open, k);
        const float scale = inverse_length(query.vector);
        for (Hit& match : answer.matches) match.cosine *= scale;
      }
      visit(query, answer);
    }
  }
}

}  // namespace carl
