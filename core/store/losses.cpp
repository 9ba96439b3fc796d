#include "core/store/losses.h"

#include <fmt/format.h>

#include <set>

#include "core/model/packed_records.h"
#include "core/network/known.h"
#include "core/network/node_records.h"
#include "core/network/revision/edges.h"
#include "core/store/model_store.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

struct Tally {
  void add(bool is_lost, const auto& describe) {
    ++all;
    if (is_lost && lost++ == 0) example = describe();
  }

  [[nodiscard]] bool is_over_a_tenth() const { return 10 * lost > all; }

  Index all = 0;
  Index lost = 0;
  std::string example;
};

/// Counts what a model has and its successor lacks.
class Losses {
 public:
  Losses(const Model& model, const Topology& successor)
      : model_(model), successor_(successor), known_(successor), of_papers_(is_bibliography(model)) {
    for (TypeId type = 0; type < model.types.size() && type != model.outside; ++type) count_nodes(type);
    for (int r = 0; r < std::ssize(model.relations) && model.relations[r].to != model.outside; ++r)
      count_edges(r);
    if (model.records) count_waiting_records();
  }

  /// What is lost, in words; empty if that is little, and nothing that was added.
  [[nodiscard]] std::string verdict() const {
    for (const auto& [tally, noun] :
         {std::pair(&nodes_, of_papers_ ? "papers" : "nodes"), std::pair(&edges_, "edges")}) {
      if (tally->is_over_a_tenth())
        return fmt::format("{} of its {} {}, such as {}", tally->lost, tally->all, noun, tally->example);
    }
    for (const auto& [tally, noun] : {std::pair(&added_nodes_, "node"), std::pair(&added_edges_, "edge")}) {
      if (tally->lost > 0)
        return fmt::format("{} that came after its first training, such as {}", counted(tally->lost, noun),
                           tally->example);
    }
    return "";
  }

 private:
  /// Under any of its ids, as another set of files may merge the names otherwise.
  std::vector<Row> successors_of(TypeId type, Row row, TypeId theirs, bool is_document) {
    const NodeSet& nodes = model_.nodes[type];
    const std::string& name = successor_.types.name(theirs);
    // Two files may both number their records from 1.
    const auto is_another = [&](Row found) {
      const std::string& title = successor_.nodes[theirs].names[found];
      return is_document && are_unlike(nodes.names[row], title);
    };
    const Row by_id = known_.find(theirs, nodes.ids[row]);
    if (by_id != kNoRow && !is_another(by_id) && entry_of(nodes.mentions, row).empty()) return {by_id};
    std::vector<Row> rows;
    const auto add = [&](std::string_view id, bool vouches) {
      if (id.empty()) return;
      std::vector<Row> found = known_.find_merged(name, id);
      found.push_back(known_.find(theirs, id));
      std::ranges::copy_if(found, std::back_inserter(rows),
                           [&](Row one) { return one != kNoRow && (vouches || !is_another(one)); });
    };
    add(nodes.ids[row], false);
    add(entry_of(nodes.dois, row), true);
    for (const Mention& mention : mentions_of(nodes, row)) {
      if (mention.id != nodes.ids[row]) add(mention.id, true);
      add(mention.orcid, true);
    }
    for (const Alias& alias : successor_.aliases) {
      if (alias.type == name && alias.alias == nodes.ids[row]) add(alias.id, true);
    }
    return rows;
  }

  [[nodiscard]] std::string describe(TypeId type, Row row) const {
    return fmt::format("the {} '{:.80}'", model_.types.name(type), model_.nodes[type].ids[row]);
  }

  void count_nodes(TypeId type) {
    const std::optional<TypeId> theirs = successor_.type_named(model_.types.name(type));
    const bool is_record = !of_papers_ || model_.types.name(type) == kPaperType;
    const bool is_document = model_.is_document(type);
    const Index count = model_.types.count(type);
    Ragged<Row>& successors = successors_.emplace_back();
    for (Row row{}; row < count; ++row) {
      successors.add(theirs ? successors_of(type, row, *theirs, is_document) : std::vector<Row>());
      const auto example = [&] { return describe(type, row); };
      if (is_record) nodes_.add(successors[row].empty(), example);
      if (row >= count - model_.nodes[type].added) added_nodes_.add(successors[row].empty(), example);
    }
  }

  /// Those that a filter holds back are no nodes, and would be lost all the same.
  void count_waiting_records() {
    std::vector<Record> waiting = unpack_records(model_).papers;
    std::erase_if(waiting, [](const Record& record) { return record.paper != kNoRow; });
    if (waiting.empty()) return;
    const Records theirs = successor_.records ? unpack_records(successor_) : Records();
    std::set<std::string_view> ids;
    for (const Record& record : theirs.papers) ids.insert(record.id);
    for (const Record& record : waiting) {
      nodes_.add(!ids.contains(record.id),
                 [&] { return fmt::format("'{:.80}', which waits for its venue to grow", record.id); });
    }
  }

  void count_edges(int number) {
    const Relation& relation = model_.relations[number];
    const Index first_added = std::ssize(relation.edges) - value_or(model_.added_edges, number, Index{0});
    // A bibliography's records are its papers, and those of tables are their rows.
    const Index first = of_papers_ ? first_added : 0;
    if (first == std::ssize(relation.edges)) return;
    const std::optional<TypeId> from = successor_.type_named(model_.types.name(relation.from));
    const std::optional<TypeId> to = successor_.type_named(model_.types.name(relation.to));
    const std::optional<int> theirs =
        from && to ? find_relation(successor_, relation.name, *from, *to) : std::nullopt;
    const EdgeIndex index(theirs ? std::span(successor_.relations[*theirs].edges) : std::span<const Edge>());
    for (Index place = first; place < std::ssize(relation.edges); ++place) {
      const Edge& edge = relation.edges[place];
      bool is_kept = false;
      for (const Row one : successors_[relation.from][edge.from]) {
        for (const Row other : successors_[relation.to][edge.to])
          is_kept |= !index.between(one, other).empty() || (from == to && one == other);
      }
      const auto example = [&] {
        return fmt::format("that of {} from {} to {}", relation.name, describe(relation.from, edge.from),
                           describe(relation.to, edge.to));
      };
      if (!of_papers_) edges_.add(!is_kept, example);
      if (place >= first_added) added_edges_.add(!is_kept, example);
    }
  }

  const Model& model_;
  const Topology& successor_;
  KnownNodes known_;
  bool of_papers_;
  std::vector<Ragged<Row>> successors_;  ///< by type and row
  Tally nodes_, edges_, added_nodes_, added_edges_;
};

std::filesystem::path whole_path(const std::filesystem::path& folder) {
  std::error_code absent;  // loading or saving says so
  return std::filesystem::canonical(folder, absent);
}

}  // namespace

void Provenance::remember(const std::filesystem::path& folder) {
  stamps_[whole_path(folder)] = model_stamp(folder);
}

bool Provenance::has_model_of(const std::filesystem::path& folder) const {
  const std::string stamp = model_stamp(folder);
  return std::ranges::any_of(stamps_, [&](const auto& seen) {
    return seen.second == stamp && (!stamp.empty() || seen.first == whole_path(folder));
  });
}

void Provenance::refuse_losses(const std::filesystem::path& folder, const Topology& successor) const {
  if (!is_model_folder(folder) || has_model_of(folder)) return;
  if (stamps_.contains(whole_path(folder))) {
    throw InputError(
        fmt::format("another run has written {} since this model was loaded or saved, and this would undo "
                    "it. Load it again and repeat the change, choose another folder, or give --force",
                    folder.string()));
  }
  std::string verdict;
  try {
    verdict = Losses(load_network(folder), successor).verdict();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}. To replace it all the same, give --force", error.what()));
  }
  if (verdict.empty()) return;
  throw InputError(
      fmt::format("the model in {0} would lose {1}. To add records to it, use carl_train --from {0}; "
                  "otherwise choose another folder, or give --force to replace it",
                  folder.string(), verdict));
}

}  // namespace carl
