#include "core/search/judged_queries.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/ranking/sparse_index.h"

namespace carl {
namespace {

using Relevant = std::vector<ScoredRow>;

class Asker {
 public:
  Asker(Searcher& searcher, const Network& later, const QuerySettings& settings)
      : searcher_(searcher),
        model_(searcher.index().model()),
        later_(later),
        arcs_(later),
        settings_(settings) {
    for (TypeId type = 0; type < later.types.size(); ++type) {
      types_.push_back(model_.types.find(later.types.name(type)));
      std::vector<Row>& rows = old_rows_.emplace_back();
      for (const std::string& id : later.nodes[type].ids) {
        const std::optional<NodeId> node = searcher.index().find(types_[type], id);
        rows.push_back(node ? model_.types.row_of(*node) : kNoRow);
      }
    }
  }

  std::vector<QuerySet> ask() && {
    for (TypeId type = 0; type < later_.types.size(); ++type) {
      if (model_.has_text(types_[type]) && !model_.has_edges()) {
        ask_of_names(type);
      } else if (model_.has_text(types_[type])) {
        ask_of_texts(type, Form::text);
        ask_of_texts(type, Form::words);
      }
      for (const ArcId arc : arcs_.leaving(type)) {
        if (model_.has_content(types_[type])) ask_of_records(arc);
        ask_of_nodes(arc, false);
        if (!model_.is_hub(types_[arcs_[arc].to])) ask_of_nodes(arc, true);
      }
    }
    return std::move(all_);
  }

 private:
  [[nodiscard]] bool is_old(TypeId type, Row row) const { return old_rows_[type][row] != kNoRow; }
  [[nodiscard]] Index most(Form form) const { return settings_.most[static_cast<int>(form)]; }

  /// The old nodes at the ends of these rows' links, in the model's rows, and how often each is there.
  [[nodiscard]] Relevant old_ends(ArcId arc, std::span<const Row> rows) const {
    SparseIndex places;
    Relevant relevant;
    for (const Row row : rows) {
      for_some_links(arcs_[arc].links[row], 1000, [&](const Link& link, float) {
        const Row old = old_rows_[arcs_[arc].to][link.to];
        if (old == kNoRow) return;
        const std::int32_t place = places.enter(old);
        if (place == std::ssize(relevant)) relevant.push_back({old});
        ++relevant[place].score;
      });
    }
    return relevant;
  }

  /// In a seeded order, up to the form's number of the rows that `wanted` accepts.
  [[nodiscard]] std::vector<Row> draw(TypeId type, Form form, const std::function<bool(Row)>& wanted) const {
    std::vector<Row> rows(later_.types.count(type));
    std::iota(rows.begin(), rows.end(), kFirstRow);
    Random random(settings_.key.fork(type).fork(form));
    std::vector<Row> drawn;
    for (; !rows.empty() && std::ssize(drawn) < most(form); rows.pop_back()) {
      std::swap(rows[random.below(static_cast<std::uint32_t>(rows.size()))], rows.back());
      if (wanted(rows.back())) drawn.push_back(rows.back());
    }
    return std::ssize(drawn) < settings_.fewest ? std::vector<Row>() : drawn;
  }

  [[nodiscard]] Judgements list_for(ArcId arc) const {
    const std::string& relation = later_.relations[arc / 2].name;
    // Within one type, the two directions need two names.
    Judgements list{arcs_[arc].from == arcs_[arc].to ? arc_name(later_, arc) : relation,
                    types_[arcs_[arc].to]};
    const auto own = std::ranges::find(model_.relations, relation, &Relation::name);
    if (own != model_.relations.end())
      list.arc = arc_of(static_cast<int>(own - model_.relations.begin()), is_reversed(arc));
    return list;
  }

  void keep(QuerySet set) {
    std::erase_if(set.lists, [&](const Judgements& list) {
      return std::ranges::count_if(list.rows, std::not_fn(&Relevant::empty)) < settings_.fewest;
    });
    if (!set.lists.empty()) all_.push_back(std::move(set));
  }

  /// `gives` says whether a query gets its link to a row of an arc.
  Network records(TypeId type, const std::vector<Row>& rows,
                  const std::function<bool(ArcId, Row, Row)>& gives) const {
    std::vector<std::vector<Row>> described(later_.types.size());
    described[type] = rows;
    std::vector<bool> asks(later_.types.count(type));
    for (const Row row : rows) asks[row] = true;
    const auto is_given = [&](const Relation& relation, const Edge& edge) {
      const ArcId arc = arc_of(static_cast<int>(&relation - later_.relations.data()), false);
      return (relation.from == type && asks[edge.from] && is_old(relation.to, edge.to) &&
              gives(arc, edge.from, edge.to)) ||
             (relation.to == type && asks[edge.to] && is_old(relation.from, edge.from) &&
              gives(inverse_of(arc), edge.to, edge.from));
    };
    return records_of(later_, later_.corpus, described, is_given);
  }

  void ask_of_texts(TypeId type, Form form) {
    const NodeSet& nodes = later_.nodes[type];
    const std::vector<Row> rows = draw(type, form, [&](Row row) {
      const auto has_answer = [&](ArcId arc) { return !old_ends(arc, {&row, 1}).empty(); };
      const bool has_words = form == Form::words ? !nodes.names[row].empty()
                                                 : !later_.corpus.texts[later_.types.node(type, row)].empty();
      return !is_old(type, row) && has_words && std::ranges::any_of(arcs_.leaving(type), has_answer);
    });
    if (rows.empty()) return;
    Network texts = records(type, rows, [](ArcId, Row, Row) { return false; });
    if (form == Form::words) {
      CorpusBuilder names(1);
      for (const Row row : rows) names.add(nodes.names[row]);
      texts.corpus = std::move(names).finish();
      texts.nodes[type].texts = texts.nodes[type].names;
      texts.nodes[type].sentence_vectors = {};
    }
    QuerySet set{form, types_[type], false, searcher_.queries().of_records(texts)};
    for (const ArcId arc : arcs_.leaving(type)) {
      Judgements& list = set.lists.emplace_back(list_for(arc));
      for (const Row row : rows) list.rows.push_back(old_ends(arc, {&row, 1}));
    }
    set.records = std::move(texts);
    keep(std::move(set));
  }

  void ask_of_names(TypeId type) {
    QuerySet set{Form::words, types_[type], false, {}, {{"", types_[type]}}};
    const auto is_known = [&](const std::string& word) {
      return model_.indexes[set.type].texts.find(word).has_value();
    };
    const std::vector<std::string>& names = later_.nodes[type].names;
    const auto can_ask = [&](Row row) {
      return is_old(type, row) && model_.nodes[set.type].names[old_rows_[type][row]].empty() &&
             std::ranges::any_of(words_of(names[row]), is_known);
    };
    for (const Row row : draw(type, Form::words, can_ask)) {
      set.queries.push_back(searcher_.queries().of_text(names[row], model_.types.name(set.type)));
      set.lists.front().rows.push_back({{old_rows_[type][row], 1}});
    }
    if (!set.queries.empty()) keep(std::move(set));
  }

  void ask_of_records(ArcId asked) {
    const TypeId type = arcs_[asked].from;
    const std::vector<Row> rows = draw(type, Form::record, [&](Row row) {
      return !is_old(type, row) && !old_ends(asked, {&row, 1}).empty();
    });
    if (rows.empty()) return;
    const auto is_hint = [&](Row row, Row old) {
      return settings_.gives_hints && row % 2 == 0 && settings_.key.fork(row).block(old)[0] % 2 == 0;
    };
    const auto gives = [&](ArcId arc, Row row, Row to) {
      return arc != asked || is_hint(row, old_rows_[arcs_[arc].to][to]);
    };
    QuerySet set{Form::record,
                 types_[type],
                 false,
                 searcher_.queries().of_records(records(type, rows, gives), settings_.features),
                 {list_for(asked)}};
    if (std::ranges::all_of(set.queries, [](const Query& query) { return query.seeds.front().ties.empty(); }))
      return;
    for (const Row row : rows) {
      Relevant& relevant = set.lists.front().rows.emplace_back(old_ends(asked, {&row, 1}));
      std::erase_if(relevant, [&](const ScoredRow& answer) { return is_hint(row, answer.row); });
    }
    keep(std::move(set));
  }

  /// For neighbours along the arc or else for peers, which the arc leads to through a new node and back.
  void ask_of_nodes(ArcId arc, bool peers) {
    const TypeId type = arcs_[arc].from;
    Judgements list = list_for(peers ? inverse_of(arc) : arc);
    list.peers = peers;
    if (peers) list.arc.reset();

    // What is known already is left out where it would be the easy answer: an author's co-authors.
    SearchOptions options{.type = list.type, .arc = list.arc};
    options.filters.exclude_linked = !peers || !model_.is_document(types_[type]);
    QuerySet set{Form::node, types_[type], options.filters.exclude_linked};
    const CandidateMask all = searcher_.passing(list.type, {});
    const auto has_answer = [&](Row row) {
      if (!is_old(type, row)) return false;
      std::vector<Row> between;
      for_some_links(arcs_[arc].links[row], 1000, [&](const Link& link, float) {
        if (!is_old(arcs_[arc].to, link.to)) between.push_back(link.to);
      });
      Relevant relevant = peers ? old_ends(inverse_of(arc), between) : old_ends(arc, {&row, 1});
      if (relevant.empty()) return false;
      const NodeId node = model_.types.node(types_[type], old_rows_[type][row]);
      Query query = searcher_.queries().of_nodes({&node, 1});
      std::vector<std::string> notes;
      const CandidateMask open = searcher_.open_to(query, options, all, notes);
      std::erase_if(relevant, [&](const ScoredRow& answer) { return !open(answer.row); });
      if (relevant.empty()) return false;
      set.queries.push_back(std::move(query));
      list.rows.push_back(std::move(relevant));
      return true;
    };
    if (draw(type, Form::node, has_answer).empty()) return;
    set.lists.push_back(std::move(list));
    keep(std::move(set));
  }

  Searcher& searcher_;
  const Model& model_;
  const Network& later_;
  Arcs arcs_;
  const QuerySettings& settings_;
  std::vector<TypeId> types_;               ///< the model's, for each of `later`
  std::vector<std::vector<Row>> old_rows_;  ///< likewise; kNoRow for a new node
  std::vector<QuerySet> all_;
};

}  // namespace

std::vector<QuerySet> judged_queries(Searcher& searcher, const Network& later,
                                     const QuerySettings& settings) {
  return Asker(searcher, later, settings).ask();
}

std::vector<CandidateMask> candidate_masks(Searcher& searcher, const QuerySet& set, const Judgements& list) {
  const CandidateMask all = searcher.passing(list.type, {});
  std::vector<CandidateMask> masks;
  for (const Query& query : set.queries) {
    std::vector<std::string> notes;
    CandidateMask& mask = masks.emplace_back(searcher.open_to(
        query, {.type = list.type, .filters = {.exclude_linked = set.exclude_linked}, .arc = list.arc}, all,
        notes));
    for (const auto& [arc, link] : query.seeds.front().ties) {
      if (searcher.index().arcs()[arc].to == list.type) mask.close(link.to);
    }
  }
  return masks;
}

std::string list_name(const Topology& network, ListKind kind) {
  constexpr auto kForms = std::to_array<std::string_view>({"a few words", "a text", "a new record", ""});
  const std::string& from = network.types.name(kind.from);
  return fmt::format("{} to {}{}",
                     kind.form == Form::node ? from : std::string(kForms[static_cast<int>(kind.form)]),
                     network.types.name(kind.to), kind.arc ? " by " + arc_name(network, *kind.arc) : "");
}

double ndcg(std::span<const ScoredRow> results, std::span<const ScoredRow> relevant, Index length) {
  TopK ideal(length);
  for (const auto [row, times] : relevant) ideal.offer(row, times);
  const auto gain = [&](std::span<const ScoredRow> list) {
    double sum = 0;
    for (Index i = 0; i < std::min(length, std::ssize(list)); ++i) {
      const auto found = std::ranges::find(relevant, list[i].row, &ScoredRow::row);
      if (found != relevant.end()) sum += found->score / std::log2(i + 2);
    }
    return sum;
  };
  return gain(results) / gain(std::move(ideal).take());
}

}  // namespace carl
