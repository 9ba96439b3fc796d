#include "core/network/node_records.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

#include "core/model/packed_records.h"
#include "core/network/identity/directory.h"
#include "core/network/schema.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// By paper, the other ends of the edges that a record can give. Any others are left as a table's.
std::vector<std::vector<Row>> take_edges(const Model& model, int number, Records& records) {
  const Relation wanted = bibliography::relations()[number];
  const TypeId papers = *model.type_named(kPaperType);
  std::vector<std::vector<Row>> ends(model.types.count(papers));
  const std::optional<TypeId> from = model.type_named(bibliography::kTypeNames[wanted.from]);
  const std::optional<TypeId> to = wanted.to == bibliography::kWorks
                                       ? model.outside
                                       : model.type_named(bibliography::kTypeNames[wanted.to]);
  const std::optional<int> found = from && to ? find_relation(model, wanted.name, *from, *to) : std::nullopt;
  if (!found) return ends;

  for (const Edge& edge : model.relations[*found].edges) {
    const Row paper = number == bibliography::kWrites ? edge.to : edge.from;
    const Row other = number == bibliography::kWrites ? edge.from : edge.to;
    const float time = model.nodes[papers].times[paper];
    const bool is_plain =
        edge.weight == 1 && (edge.time == time || (std::isnan(edge.time) && std::isnan(time)));
    const bool is_loop = from == to && paper == other;
    const bool is_second_venue = number == bibliography::kAppearsIn && !ends[paper].empty();
    const bool is_repeat = std::ranges::count(ends[paper], other) > 0;
    if (is_plain && !is_loop && !is_second_venue && !is_repeat) {
      ends[paper].push_back(other);
    } else {
      records.table_edges[*found].push_back(edge);
    }
  }
  return ends;
}

/// Gives each node a mention that no other node has, so that a record can name it.
class SettledNodes {
 public:
  SettledNodes(const NodeSet& nodes, MentionTable& table) : nodes_(nodes), table_(table) {
    for (Row row{}; row < std::ssize(nodes.ids); ++row) table.settle(nodes, row);
  }

  Listing listing(Row row, Mention mention) {
    int number = table_.mentions.number(std::move(mention));
    if (table_.group_of(number) != row) {
      number = table_.mentions.number({nodes_.ids[row], nodes_.names[row], std::string(kAliasedIds)});
      table_.groups.resize(table_.mentions.size(), -1);
      table_.groups[number] = row;
    }
    return {number, row};
  }

 private:
  const NodeSet& nodes_;
  MentionTable& table_;
};

int add_reference(std::string text, CitedNode node, Records& records) {
  const int number = records.references.number(std::move(text));
  if (number == std::ssize(records.cited)) records.cited.push_back(node);
  return number;
}

void add_records_of_nodes(const Model& model, Records& records) {
  const NodeSet& authors = model.nodes[*model.type_named(kAuthorType)];
  const NodeSet& papers = model.nodes[*model.type_named(kPaperType)];
  const NodeSet& venues = model.nodes[*model.type_named(kVenueType)];
  records.table_edges.resize(model.relations.size());
  const auto authors_of = take_edges(model, bibliography::kWrites, records);
  const auto cited_by = take_edges(model, bibliography::kCites, records);
  const auto venue_of = take_edges(model, bibliography::kAppearsIn, records);
  const auto works_of = take_edges(model, bibliography::kCitesOutside, records);
  SettledNodes settled_authors(authors, records.authors);
  SettledNodes settled_venues(venues, records.venues);
  for (Row row{}; row < std::ssize(papers.ids); ++row) {
    Record& record = records.papers.emplace_back(record_of_node(papers, row));
    record.paper = row;
    for (auto& [author, mention] : in_byline_order(entry_of(papers.bylines, row), authors_of[row], authors))
      record.authors.push_back(settled_authors.listing(author, std::move(mention)));
    for (const Row venue : venue_of[row])
      record.venue.push_back(settled_venues.listing(venue, usual_mention(venues, venue)));
    for (const Row cited : cited_by[row])
      record.references.push_back(add_reference(papers.ids[cited], {.paper = cited}, records));
    for (const Row work : works_of[row]) {
      const NodeSet& works = model.nodes.back();
      const std::string& text = works.names[work].empty() ? works.ids[work] : works.names[work];
      record.references.push_back(add_reference(text, {.work = work, .settled = true}, records));
    }
  }
}

}  // namespace

bool is_bibliography(const Model& model) {
  const std::optional<TypeId> papers = model.type_named(kPaperType);
  if (!papers || !model.type_named(kAuthorType) || !model.type_named(kVenueType)) return false;
  return !model.config.data.papers.empty() || model.outside || !model.nodes[*papers].bylines.empty();
}

Records records_of_model(const Model& model, bool gains_papers) {
  Records records = model.records ? unpack_records(model) : Records();
  if (records.papers.empty() && (gains_papers || is_bibliography(model)))
    add_records_of_nodes(model, records);
  return records;
}

Record record_of_node(const NodeSet& papers, Row row) {
  Record record{.id = papers.ids[row],
                .doi = std::string(entry_of(papers.dois, row)),
                .title = papers.names[row],
                .abstract = std::string(entry_of(papers.texts, row)),
                .place = std::string(entry_of(papers.places, row)),
                .settled = true};
  record.abstract_is_text = !record.abstract.starts_with(record.title + '\n');
  if (!record.abstract_is_text) record.abstract.erase(0, record.title.size() + 1);
  if (!std::isnan(papers.times[row])) record.year = papers.times[row];
  for (const Mention& mention : mentions_of(papers, row)) {
    if (mention.id != record.id) {
      record.other_ids.push_back({mention.id, "", mention.source});
    } else if (!is_firm(record.source)) {
      record.source = mention.source;
    }
  }
  return record;
}

std::optional<int> find_relation(const Topology& model, const std::string& name, TypeId from, TypeId to) {
  for (int r = 0; r < std::ssize(model.relations); ++r) {
    const Relation& relation = model.relations[r];
    if (same_name(relation.name, name) && relation.from == from && relation.to == to) return r;
  }
  return {};
}

int match_relation(const Topology& model, const Relation& relation, TypeId from, TypeId to) {
  const std::optional<int> found = find_relation(model, relation.name, from, to);
  if (found || relation.edges.empty()) return found.value_or(-1);
  std::string known;
  for (const Relation& theirs : model.relations) {
    known += fmt::format("{}{} ({} to {})", known.empty() ? "" : ", ", theirs.name,
                         model.types.name(theirs.from), model.types.name(theirs.to));
  }
  throw InputError(fmt::format("the model has no relation {} from {} to {}; it has {}", relation.name,
                               model.types.name(from), model.types.name(to), known));
}

Mention usual_mention(const NodeSet& nodes, Row row) {
  return std::ranges::max(mentions_of(nodes, row), {},
                          [&](const Mention& mention) { return mention.name == nodes.names[row]; });
}

std::vector<std::pair<Row, Mention>> in_byline_order(std::string_view byline, std::span<const Row> rows,
                                                     const NodeSet& authors) {
  std::multimap<std::string, std::pair<Row, Mention>, std::less<>> by_name;
  for (const Row row : rows) {
    for (const Mention& mention : mentions_of(authors, row))
      by_name.emplace(mention.name.empty() ? mention.id : mention.name, std::pair(row, mention));
  }
  std::vector<std::pair<Row, Mention>> listed;
  std::set<Row> taken;
  for (const auto name : std::views::split(byline, '\t')) {
    const auto [begin, end] = by_name.equal_range(std::string_view(name.begin(), name.end()));
    const auto found =
        std::find_if(begin, end, [&](const auto& entry) { return !taken.contains(entry.second.first); });
    if (found == end) continue;
    taken.insert(found->second.first);
    listed.push_back(found->second);
  }
  for (const Row row : rows) {
    if (taken.insert(row).second) listed.emplace_back(row, usual_mention(authors, row));
  }
  return listed;
}

std::string unused_id(const NodeSet& nodes, Row row, bool is_document,
                      const std::function<bool(const std::string&)>& is_taken) {
  const std::string& id = nodes.ids[row];
  if (!is_taken(id)) return id;
  std::string other = is_document ? "" : marked_id(id, mentions_of(nodes, row));
  for (int number = 2; other.empty() || is_taken(other); ++number)
    other = is_document ? fmt::format("{}-{}", id, number) : fmt::format("{} ({})", id, number);
  return other;
}

}  // namespace carl
