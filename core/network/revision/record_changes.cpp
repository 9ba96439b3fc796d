#include "core/network/revision/record_changes.h"

#include <fmt/format.h>

#include <set>

#include "core/model/distinct.h"
#include "core/model/packed_records.h"
#include "core/network/lookup.h"
#include "core/network/node_records.h"
#include "core/network/revision/table_changes.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"

namespace carl {
namespace {

/// The authors or the venues that are being removed.
class Struck {
 public:
  Struck(const Model& model, std::string_view type, const Change& change) : spelling_of_(spelling_for(type)) {
    const TypeId number = *model.type_named(type);
    for (const auto& [of, id] : change.removed_waiting) {
      if (of == number) ids_.insert(id);
    }
    for (const NodeId node : change.removed) {
      if (model.types.type_of(node) != number) continue;
      const Row row = model.types.row_of(node);
      rows_.insert(row);
      ids_.insert(model.nodes[number].ids[row]);
      const std::vector<Mention> mentions = mentions_of(model.nodes[number], row);
      const bool has_orcid =
          std::ranges::any_of(mentions, [](const Mention& one) { return !one.orcid.empty(); });
      for (const Mention& mention : mentions) {
        ids_.insert({mention.id, mention.orcid});
        if (!mention.name.empty()) names_.push_back({spelling_of_(mention.name), has_orcid});
      }
    }
    ids_.erase("");
  }

  [[nodiscard]] bool has_id(const std::string& id) const { return ids_.contains(id); }

  /// A record that a filter holds back has no nodes, so its names are compared.
  [[nodiscard]] bool has(const Listing& listing, const MentionTable& table) const {
    if (listing.node != kNoRow || ids_.empty()) return rows_.contains(listing.node);
    const Mention& mention = table.mentions[listing.mention];
    if (has_id(mention.id) || has_id(mention.orcid)) return true;
    const Spelling name = spelling_of_(mention.name);
    const auto is_same = [&](const Name& struck) {
      const bool is_homonym = struck.has_orcid && !mention.orcid.empty();
      return !is_homonym && name.compare(struck.spelling) == Likeness::same;
    };
    return std::ranges::any_of(names_, is_same);
  }

 private:
  struct Name {
    Spelling spelling;
    bool has_orcid = false;  ///< whether its bearer has one
  };

  Spelling (*spelling_of_)(std::string_view);
  std::set<Row> rows_;
  std::set<std::string> ids_;
  std::vector<Name> names_;
};

void strike_author(int place, const MentionTable& authors, Record& record) {
  record.authors.erase(record.authors.begin() + place);
  std::erase_if(record.affiliations, [&](const Affiliation& one) { return one.author == place; });
  for (Affiliation& one : record.affiliations) one.author -= one.author > place ? 1 : 0;
  if (place > 0) return;
  // The place begins with the first author's name.
  const std::vector<std::string> parts = split(record.place, "\t");
  const bool has_place = parts.size() == 4 && !record.authors.empty();
  record.place = has_place ? place_key(authors.mentions[record.authors.front().mention].name, parts[1],
                                       parts[2], parts[3])
                           : "";
}

std::set<Row> rows_of_type(const Model& model, std::optional<TypeId> type, std::span<const NodeId> nodes) {
  std::set<Row> rows;
  for (const NodeId node : nodes) {
    if (model.types.type_of(node) == type) rows.insert(model.types.row_of(node));
  }
  return rows;
}

void strike_waiting(const Model& model, const Change& change, Records& records) {
  std::set<std::pair<TypeId, std::string_view>> ids;
  for (const auto& [type, id] : change.removed_waiting) ids.emplace(type, id);
  std::erase_if(records.papers, [&](const Record& record) {
    return record.paper == kNoRow && ids.contains({model.type_named(kPaperType).value(), record.id});
  });
  for (const NodeId node : change.removed) {
    const TypeId type = model.types.type_of(node);
    ids.emplace(type, model.nodes[type].ids[model.types.row_of(node)]);
  }
  std::erase_if(records.waiting_edges, [&](const WaitingEdge& edge) {
    const Relation& relation = model.relations[edge.relation];
    return ids.contains({relation.from, edge.from}) || ids.contains({relation.to, edge.to});
  });
}

/// A correction, and the model's paper that it is of.
struct Correction {
  Paper paper;
  Origin origin;
  Row row = kNoRow;
};

/// A key alone is enough here, as the title may be what is corrected.
Row paper_to_replace(const KnownNodes& known, const Paper& paper, Aliases& aliases, bool exact) {
  const Row row = find_paper(known, paper, aliases, exact);
  return row != kNoRow || paper.source != kFileKeys ? row : known.find(kPaperType, paper.id);
}

/// Whether the record gives its paper the same text, time and names as an earlier one did.
bool embeds_alike(const Record& record, const Record& earlier) {
  const auto same_list = [&](std::vector<Listing> Record::* list) {
    return std::ranges::equal(record.*list, earlier.*list, {}, &Listing::mention, &Listing::mention);
  };
  return record.title == earlier.title && record.abstract == earlier.abstract &&
         record.year == earlier.year && record.references == earlier.references &&
         same_list(&Record::authors);
}

/// Moves the records of the papers in `replaced` there, and drops the held records with these ids.
void take_out_replaced(const std::set<std::string>& replaced_held, Records& records,
                       std::map<Row, std::vector<Record>>& replaced) {
  std::vector<Record> kept;
  for (Record& record : records.papers) {
    if (const auto found = replaced.find(record.paper); found != replaced.end()) {
      found->second.push_back(std::move(record));
    } else if (record.paper != kNoRow || !replaced_held.contains(record.id)) {
      kept.push_back(std::move(record));
    }
  }
  records.papers = std::move(kept);
}

/// A correction keeps the ids by which the records that it replaces were found, and their loosest filter.
void inherit_from(std::span<const Record> earlier, Record& record) {
  for (const Record& gone : earlier) {
    record.min_venue_papers = std::min(record.min_venue_papers, gone.min_venue_papers);
    if (is_firm(gone.source) && gone.id != record.id) record.other_ids.push_back({gone.id, "", gone.source});
    std::ranges::copy_if(gone.other_ids, std::back_inserter(record.other_ids),
                         [](const Mention& other) { return other.source != kDois; });
  }
  sort_distinct(record.other_ids);
}

}  // namespace

bool is_waiting(const Model& model, const WaitingId& wanted) {
  if (!model.records) return false;
  const Records records = unpack_records(model);
  const auto is = [&](std::optional<TypeId> type, const std::string& id) {
    return type == wanted.type && id == wanted.id;
  };
  const auto lists = [&](std::string_view type, std::span<const Listing> list, const MentionTable& table) {
    return std::ranges::any_of(
        list, [&](const Listing& one) { return is(model.type_named(type), table.mentions[one.mention].id); });
  };
  const auto has_it = [&](const Record& record) {
    return record.paper == kNoRow && (is(model.type_named(kPaperType), record.id) ||
                                      lists(kAuthorType, record.authors, records.authors) ||
                                      lists(kVenueType, record.venue, records.venues));
  };
  const auto ends_in_it = [&](const WaitingEdge& edge) {
    const Relation& relation = model.relations[edge.relation];
    return is(relation.from, edge.from) || is(relation.to, edge.to);
  };
  return std::ranges::any_of(records.papers, has_it) ||
         std::ranges::any_of(records.waiting_edges, ends_in_it);
}

std::vector<Alias> strike_nodes(const Model& model, const Change& change, Records& records) {
  const std::span<const NodeId> removed = change.removed;
  std::vector<Alias> aliases = model.aliases;
  strike_waiting(model, change, records);
  if ((removed.empty() && change.removed_waiting.empty()) || records.papers.empty()) return aliases;
  const Struck authors(model, kAuthorType, change);
  const Struck venues(model, kVenueType, change);
  const std::set<Row> papers = rows_of_type(model, model.type_named(kPaperType), removed);
  const std::set<Row> works = rows_of_type(model, model.outside, removed);

  std::set<std::string> paper_ids;
  for (const Row row : papers) paper_ids.insert(model.nodes[*model.type_named(kPaperType)].ids[row]);
  std::erase_if(records.papers, [&](const Record& record) {
    if (papers.contains(record.paper)) paper_ids.insert(record.id);
    return papers.contains(record.paper);
  });
  for (Record& record : records.papers) {
    for (auto place = static_cast<int>(record.authors.size()); place-- > 0;) {
      if (authors.has(record.authors[place], records.authors)) strike_author(place, records.authors, record);
    }
    if (!record.venue.empty() && venues.has(record.venue.front(), records.venues)) {
      record.venue.clear();
      record.min_venue_papers = 0;
    }
    if (!works.empty())
      std::erase_if(record.references,
                    [&](int reference) { return works.contains(records.cited[reference].work); });
  }
  std::erase_if(aliases, [&](const Alias& alias) {
    if (alias.type == kPaperType) return paper_ids.contains(alias.id);
    // A row with no type is stored once for authors and once for venues.
    return paper_ids.contains(alias.paper) || authors.has_id(alias.id) || venues.has_id(alias.id);
  });
  return aliases;
}

PaperChanges::PaperChanges(const KnownNodes& known, const Change& change, Aliases& aliases, Records& records,
                           Reporter& reporter)
    : bad_(change.data.skip_bad) {
  if (change.data.papers.empty()) return;
  if (change.is_edit) {
    replace(known, change, aliases, records, reporter);
    return;
  }
  const Index old = std::ssize(records.papers);
  Intake& intake = intake_.emplace(records, change.data, aliases, bad_);
  read_paper_files(change.data, &known, false, bad_, reporter, [&](Paper& paper, const Origin& origin) {
    const std::optional<int> number = intake.add(std::move(paper), origin);
    if (number) given_.all.push_back(*number);
    repeats_ += number && *number < old ? 1 : 0;
  });
}

void PaperChanges::replace(const KnownNodes& known, const Change& change, Aliases& aliases, Records& records,
                           Reporter& reporter) {
  const Config::Data& data = change.data;
  std::set<Row> recorded;
  for (const Record& record : records.papers) recorded.insert(record.paper);
  std::set<std::string> held_ids;
  for (const Record& record : records.papers) {
    if (record.paper == kNoRow) held_ids.insert(record.id);
  }
  std::vector<Correction> corrections;
  std::map<Row, std::vector<Record>> replaced;
  std::set<std::string> replaced_held;
  read_paper_files(data, &known, false, bad_, reporter, [&](Paper& paper, const Origin& origin) {
    const Row row = paper_to_replace(known, paper, aliases, data.exact_names);
    if (row != kNoRow && !recorded.contains(row)) {
      throw error_at(origin.file, origin.line,
                     fmt::format("the paper '{}' cannot be both replaced and removed", excerpt(paper.id)));
    }
    if (row != kNoRow) {
      replaced.try_emplace(row);
    } else if (held_ids.contains(paper.id)) {
      replaced_held.insert(paper.id);
    } else {
      const std::string cause = fmt::format(
          "the model has no paper '{}' to replace; give the record that paper's id, or add it with "
          "carl_infer --extend",
          excerpt(paper.id));
      return bad_.add(origin.file, origin.line, cause);
    }
    corrections.push_back({std::move(paper), origin, row});
  });
  take_out_replaced(replaced_held, records, replaced);

  Intake& intake = intake_.emplace(records, data, aliases, bad_);
  for (auto& [paper, origin, row] : corrections) {
    const std::string id = paper.id;
    const std::optional<int> number = intake.add(std::move(paper), origin);
    if (!number && row != kNoRow) {
      throw error_at(
          origin.file, origin.line,
          fmt::format("the record '{}' is left out by the model's filters or as bad, so it cannot replace "
                      "another; to remove the paper, give --remove",
                      excerpt(id)));
    }
    if (!number) continue;
    given_.all.push_back(*number);
    if (row == kNoRow) continue;
    Record& record = records.papers[*number];
    record.paper = row;
    const std::vector<Record>& earlier = replaced.at(row);
    inherit_from(earlier, record);
    if (earlier.size() != 1 || !embeds_alike(record, earlier.front())) given_.replacing.push_back(*number);
  }
}

void PaperChanges::report(const Records& records, Reporter& reporter) const {
  if (!intake_) return;
  reporter.note(fmt::format("Read {}; the model now keeps {}", counted(intake_->read(), "record"),
                            records.papers.size()));
  bad_.report(reporter);
  reporter.note_count(repeats_, "is", "are", "in the model already");
  const auto is_held = [&](int number) { return records.papers[number].paper == kNoRow; };
  intake_->filter().report(std::ranges::count_if(given_.all, is_held), reporter);

  if (intake_->read() == 0) throw InputError("there is no paper: the input holds no record that can be read");
  if (const std::vector<std::string>& ids = intake_->differing(); !ids.empty()) {
    reporter.warn(
        fmt::format("the model has other records under {} ({}). Old and new are merged, as in training; to "
                    "correct a paper, use carl_edit --replace",
                    counted(std::ssize(ids), "id"), some_of(ids)));
  }
}

void add_papers_of_tables(const Network& tables, const KnownNodes& known, Records& records) {
  const std::optional<TypeId> type = tables.type_named(kPaperType);
  if (!type) return;
  const NodeSet& table = tables.nodes[*type];
  const NodeSet& papers = known.nodes(kPaperType);
  for (Row row{}; row < std::ssize(table.ids); ++row) {
    const Row old = known.find_any(kPaperType, table.ids[row]);
    if (old == kNoRow ? lacks_record(table, row) : !is_bare(papers, old) || row >= table.described) continue;
    Record& record = records.papers.emplace_back(record_of_node(table, row));
    record.source = source_of(record.id, kOwnIds);
    record.settled = false;
  }
}

}  // namespace carl
