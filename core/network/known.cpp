#include "core/network/known.h"

#include <algorithm>

#include "core/model/distinct.h"
#include "sampler/csr.h"

namespace carl {
namespace {

constexpr std::hash<std::string_view> kTextHash;

void add_rows(std::span<const std::pair<std::size_t, Row>> hashes, std::size_t hash, std::vector<Row>& rows) {
  for (const auto& entry : std::ranges::equal_range(hashes, hash, {}, &std::pair<std::size_t, Row>::first)) {
    if (rows.empty() || rows.back() != entry.second) rows.push_back(entry.second);
  }
}

std::vector<std::size_t> hashes_of(const Spelling& name) {
  if (name.letters().empty()) return {};
  const std::string number = name.number();
  std::vector hashes{kTextHash(name.block()), kTextHash(name.letters() + number),
                     kTextHash(name.as_written() + number)};
  if (const auto swapped = name.swapped()) hashes.push_back(kTextHash(swapped->letters() + number));
  return hashes;
}

}  // namespace

Row KnownNodes::find(TypeId type, std::string_view id) {
  auto& ids = indexes_[type].ids;
  if (ids.empty()) ids = places_of<Row>(network_->nodes[type].ids);
  return value_or(ids, id, kNoRow);
}

std::vector<Row> KnownNodes::find_merged(std::string_view type, std::string_view id) {
  const NodeSet& set = nodes(type);
  const auto each_id = [&](Row row, const auto& visit) {
    visit(entry_of(set.dois, row));
    if (entry_of(set.mentions, row).empty()) return;
    for (const Mention& named : mentions_of(set, row)) {
      visit(named.id);
      visit(named.orcid);
    }
  };
  std::optional<Hashes>& hashes = indexes_[number_of(type)].merged;
  if (!hashes) {
    hashes.emplace();
    for (Row row{}; row < std::ssize(set.ids); ++row) {
      each_id(row, [&](std::string_view each) {
        if (!each.empty()) hashes->emplace_back(kTextHash(each), row);
      });
    }
    std::ranges::sort(*hashes);
  }
  std::vector<Row> rows;
  add_rows(*hashes, kTextHash(id), rows);
  std::erase_if(rows, [&](Row row) {
    bool has = false;
    each_id(row, [&](std::string_view each) { has |= each == id; });
    return !has;
  });
  return rows;
}

Row KnownNodes::find_any(std::string_view type, std::string_view id) {
  if (const Row row = find(type, id); row != kNoRow) return row;
  const std::vector<Row> rows = find_merged(type, id);
  return rows.empty() ? kNoRow : rows.front();
}

std::vector<Row> KnownNodes::spelt_near(std::string_view type, const Spelling& name) {
  const NodeSet& set = nodes(type);
  std::optional<Hashes>& hashes = indexes_[number_of(type)].spellings;
  if (!hashes) {
    hashes.emplace();
    for (Row row{}; row < std::ssize(set.ids); ++row) {
      for (const Mention& named : mentions_of(set, row)) {
        for (const std::size_t hash : hashes_of(spelling_for(type)(named.name)))
          hashes->emplace_back(hash, row);
      }
    }
    std::ranges::sort(*hashes);
  }
  std::vector<Row> rows;
  for (const std::size_t hash : hashes_of(name)) add_rows(*hashes, hash, rows);
  sort_distinct(rows);
  return rows;
}

std::vector<Row> KnownNodes::spelt_like(std::string_view type, std::string_view name, Likeness least) {
  const Spelling spelling = spelling_for(type)(name);
  std::vector<Row> rows = spelt_near(type, spelling);
  std::erase_if(rows, [&](Row row) {
    return std::ranges::none_of(mentions_of(nodes(type), row), [&](const Mention& named) {
      return spelling.compare(spelling_for(type)(named.name)) >= least;
    });
  });
  return rows;
}

std::vector<Row> KnownNodes::may_be(std::string_view type, const Mention& named) {
  const NodeSet& set = nodes(type);
  const std::string& name = named.name.empty() ? named.id : named.name;
  std::optional<Homonyms>& homonyms = indexes_[number_of(type)].homonyms;
  if (!homonyms) {
    homonyms.emplace();
    for (Row row{}; row < std::ssize(set.ids) && type != kVenueType; ++row) {
      for (const Mention& theirs : mentions_of(set, row))
        homonyms->add(theirs.name.empty() ? theirs.id : theirs.name, row);
    }
  }
  std::vector<Row> rows = type == kVenueType ? spelt_like(type, name, Likeness::fits) : std::vector<Row>();
  for (const std::string& spelt : {name, name_spelt_by(named.id)}) {
    for (const int row : homonyms->of(spelt)) rows.push_back(Row{row});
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

const Ragged<Row>& KnownNodes::linked(std::string_view from, std::string_view to) {
  const TypeId ours = number_of(from);
  const TypeId theirs = number_of(to);
  const auto [entry, added] = indexes_[ours].links.try_emplace(theirs);
  if (!added) return entry->second;
  entry->second.offsets.resize(network_->types.count(ours) + 1);
  for (const Relation& relation : network_->relations) {
    const bool reversed = relation.to == ours && relation.from == theirs;
    if (reversed || (relation.from == ours && relation.to == theirs))
      entry->second = csr_of(network_->types, relation, reversed, [](Index, Row far) { return far; });
  }
  return entry->second;
}

}  // namespace carl
