#include "core/network/known.h"

#include <algorithm>

#include <ranges>
#include "core/model/distinct.h"
#include "sampler/csr.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

/// Names that may be the same, or fit, share one of these.
std::vector<std::string> keys_of_spelling(const Spelling& name) {
  if (name.letters().empty()) return {};
  const std::string number = name.number();
  std::vector keys{name.block(), name.letters() + number};
  if (name.as_written() != name.letters()) keys.push_back(name.as_written() + number);
  if (const auto swapped = name.swapped()) keys.push_back(swapped->letters() + number);
  return keys;
}

/// Its DOI, and the ids and ORCIDs that were merged into it.
std::vector<std::string> other_ids_of(const NodeSet& nodes, Row row) {
  std::vector<std::string> ids;
  const auto add = [&](std::string_view id) {
    if (!id.empty()) ids.emplace_back(id);
  };
  add(entry_of(nodes.dois, row));
  if (entry_of(nodes.mentions, row).empty()) return ids;
  for (const Mention& named : mentions_of(nodes, row)) {
    add(named.id);
    add(named.orcid);
  }
  return ids;
}

HashIndex index_of_ids(const NodeSet& nodes) {
  std::vector<HashIndex::Entry> entries;
  entries.reserve(nodes.ids.size());
  for (const std::string& id : nodes.ids) entries.emplace_back(id, static_cast<Row>(entries.size()));
  return HashIndex(entries);
}

HashIndex index_of_other_ids(const NodeSet& nodes) {
  std::vector<HashIndex::Entry> entries;
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    for (const std::string& id : other_ids_of(nodes, row)) entries.emplace_back(id, row);
  }
  return HashIndex(entries);
}

/// Empty for any type but authors and venues.
HashIndex index_of_spellings(std::string_view type, const NodeSet& nodes) {
  std::vector<HashIndex::Entry> entries;
  for (Row row{}; row < std::ssize(nodes.ids) && (type == kAuthorType || type == kVenueType); ++row) {
    for (const Mention& named : mentions_of(nodes, row)) {
      for (const std::string& key : keys_of_spelling(spelling_for(type)(named.name)))
        entries.emplace_back(key, row);
    }
  }
  return HashIndex(entries);
}

void add_homonyms_of(const NodeSet& nodes, Homonyms& homonyms) {
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    allow_interruption();
    for (const Mention& theirs : mentions_of(nodes, row))
      homonyms.add(theirs.name.empty() ? theirs.id : theirs.name, row);
  }
}

/// By the last relation that joins the two types.
Ragged<Row> rows_linked(const Topology& network, TypeId from, TypeId to) {
  for (const Relation& relation : std::views::reverse(network.relations)) {
    const bool reversed = relation.to == from && relation.from == to;
    if (reversed || (relation.from == from && relation.to == to))
      return csr_of(network.types, relation, reversed, [](Index, Row far) { return far; });
  }
  return {std::vector<Index>(network.types.count(from) + 1), {}};
}

}  // namespace

KnownNodes::KnownNodes(const Topology& network) : network_(&network) {
  StoredIndexes none;
  add_indexes(none);
}

KnownNodes::KnownNodes(const Topology& network, StoredIndexes& stored) : network_(&network) {
  add_indexes(stored);
}

void KnownNodes::add_indexes(StoredIndexes& stored) {
  const Topology& network = *network_;
  for (TypeId type = 0; type < network.types.size(); ++type) {
    const std::string& name = network.types.name(type);
    const NodeSet& nodes = network.nodes[type];
    const auto find_homonyms = [&name, &nodes] {
      auto shared = std::make_unique<SharedHomonyms>();
      if (name != kVenueType) add_homonyms_of(nodes, shared->homonyms);
      return shared;
    };
    indexes_.push_back(
        {stored.add(name + ".ids", [&nodes] { return index_of_ids(nodes); }),
         stored.add(name + ".other_ids", [&nodes] { return index_of_other_ids(nodes); }),
         stored.add(name + ".spellings", [&name, &nodes] { return index_of_spellings(name, nodes); }),
         Lazy<std::unique_ptr<SharedHomonyms>>(find_homonyms)});
    for (TypeId to = 0; to < network.types.size(); ++to)
      indexes_.back().links.emplace_back([&network, type, to] { return rows_linked(network, type, to); });
  }
}

Row KnownNodes::find(TypeId type, std::string_view id) const {
  const NodeSet::Column& ids = network_->nodes[type].ids;
  return Row{indexes_[type].ids->find(id, [&](Index row) -> const std::string& { return ids[row]; })};
}

std::vector<Row> KnownNodes::find_merged(std::string_view type, std::string_view id) const {
  std::vector<Row> rows;
  for (const std::int32_t row : indexes_[number_of(type)].merged->candidates(id)) {
    if (std::ranges::count(other_ids_of(nodes(type), Row{row}), id) > 0) rows.push_back(Row{row});
  }
  sort_distinct(rows);
  return rows;
}

Row KnownNodes::find_any(std::string_view type, std::string_view id) const {
  if (const Row row = find(type, id); row != kNoRow) return row;
  const std::vector<Row> rows = find_merged(type, id);
  return rows.empty() ? kNoRow : rows.front();
}

std::vector<Row> KnownNodes::spelt_near(std::string_view type, const Spelling& name) const {
  std::vector<Row> rows;
  for (const std::string& key : keys_of_spelling(name)) {
    for (const std::int32_t row : indexes_[number_of(type)].spellings->candidates(key))
      rows.push_back(Row{row});
  }
  sort_distinct(rows);
  return rows;
}

std::vector<Row> KnownNodes::spelt_like(std::string_view type, std::string_view name, Likeness least) const {
  const Spelling spelling = spelling_for(type)(name);
  std::vector<Row> rows = spelt_near(type, spelling);
  std::erase_if(rows, [&](Row row) {
    return std::ranges::none_of(mentions_of(nodes(type), row), [&](const Mention& named) {
      return spelling.compare(spelling_for(type)(named.name)) >= least;
    });
  });
  return rows;
}

std::vector<Row> KnownNodes::may_be(std::string_view type, const Mention& named) const {
  const NodeSet& set = nodes(type);
  const std::string& name = named.name.empty() ? named.id : named.name;
  SharedHomonyms& shared = **indexes_[number_of(type)].homonyms;
  std::vector<Row> rows = type == kVenueType ? spelt_like(type, name, Likeness::fits) : std::vector<Row>();
  for (const std::string& spelt : {name, name_spelt_by(named.id)}) {
    const std::scoped_lock lock(shared.asking);
    for (const int row : shared.homonyms.of(spelt)) rows.push_back(Row{row});
  }

  const Row by_id = find_any(type, named.id);
  const Row by_orcid = named.orcid.empty() ? kNoRow : find_any(type, named.orcid);
  const bool id_fits = !named.source.empty() && std::ranges::count(rows, by_id) > 0;
  const bool orcid_fits = std::ranges::count(rows, by_orcid) > 0;
  const auto is_another = [&](const Mention& theirs) {
    return (id_fits && theirs.source == named.source) || (orcid_fits && !theirs.orcid.empty());
  };
  std::erase_if(rows, [&](Row row) { return std::ranges::any_of(mentions_of(set, row), is_another); });
  rows.insert(rows.end(), {by_id, by_orcid});
  for (const Alias& alias : network_->aliases) {
    if (alias.type == type && alias.paper.empty() && alias.alias == name)
      rows.push_back(find_any(type, alias.id));
  }
  std::erase(rows, kNoRow);
  sort_distinct(rows);
  return rows;
}

}  // namespace carl
