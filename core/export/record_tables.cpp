#include "core/export/record_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/output_file.h"
#include "core/model/public_rows.h"
#include "core/network/node_records.h"
#include "core/text/frame_text.h"
#include "core/text/strings.h"
#include "kernels/error.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

Value affiliations_value(const Records& records, const Record& record, int author) {
  Value::List texts;
  for (const Affiliation& one : record.affiliations) {
    if (one.author == author) texts.push_back(text_value(records.phrases[one.text]));
  }
  return {std::move(texts)};
}

/// Whether a mention has an id of its own, and does not only repeat its name.
Value id_value(const Mention& mention) {
  return text_value(mention.source.empty() ? "" : mention.id);
}

}  // namespace

const Records& RecordTables::records() {
  if (!records_) records_ = records_of_model(model_);
  return *records_;
}

Value RecordTables::id_in(std::string_view type, Row row) const {
  return row == kNoRow ? Value() : text_value(model_.nodes[model_.type_named(type).value()].ids[row]);
}

void RecordTables::each_node(const Visit& visit) const {
  visit(header_of({"type", "row", "id", "name", "time", "doi", "text", "alias_of"}));
  for (TypeId type = 0; type < model_.types.size(); ++type) {
    const NodeSet& nodes = model_.nodes[type];
    const Value name = text_value(model_.types.name(type));
    Index place = 0;
    const auto visit_node = [&](Row row) {
      visit({name,
             whole_value(place++),
             text_value(nodes.ids[row]),
             text_value(nodes.names[row]),
             real_value(nodes.times[row]),
             text_value(entry_of(nodes.dois, row)),
             text_value(trim(entry_of(nodes.texts, row))),
             {}});
    };
    const auto visit_alias = [&](const AliasRow& alias) {
      const std::string successor = successor_key(model_, alias);
      visit({name,
             whole_value(place++),
             text_value(alias.id),
             text_value(alias.name),
             {},
             {},
             {},
             text_value(successor.empty() ? "nothing" : successor)});
    };
    each_public_row(nodes, visit_node, visit_alias);
  }
}

void RecordTables::each_edge(const Visit& visit) const {
  visit(header_of({"relation", "from_type", "from", "to_type", "to", "weight", "time"}));
  for (const Relation& relation : model_.relations) {
    for (const Edge& edge : relation.edges) {
      visit({text_value(relation.name), text_value(model_.types.name(relation.from)),
             text_value(model_.nodes[relation.from].ids[edge.from]),
             text_value(model_.types.name(relation.to)), text_value(model_.nodes[relation.to].ids[edge.to]),
             real_value(edge.weight), real_value(edge.time)});
    }
  }
}

void RecordTables::each_record(const Visit& visit) {
  visit(header_of({"record", "paper", "id", "doi", "title", "abstract", "year", "authors", "venue",
                   "keywords", "affiliations"}));
  const Records& all = records();
  const auto name_of = [](const Mention& mention) {
    return text_value(mention.name.empty() ? mention.id : mention.name);
  };
  for (Index number = 0; const Record& record : all.papers) {
    Value::List authors;
    for (const Listing& author : record.authors)
      authors.push_back(name_of(all.authors.mentions[author.mention]));
    Value::List keywords;
    for (const int keyword : record.keywords) keywords.push_back(text_value(all.phrases[keyword]));
    visit({whole_value(number++), id_in(kPaperType, record.paper), text_value(record.id),
           text_value(record.doi), text_value(record.title), text_value(record.abstract),
           record.year ? whole_value(static_cast<Index>(*record.year)) : Value(), Value{std::move(authors)},
           record.venue.empty() ? Value() : name_of(all.venues.mentions[record.venue.front().mention]),
           Value{std::move(keywords)}, affiliations_value(all, record, -1)});
  }
}

void RecordTables::each_authorship(const Visit& visit) {
  visit(header_of({"record", "paper", "position", "author", "name", "id", "orcid", "affiliations"}));
  const Records& all = records();
  for (Index number = 0; number < std::ssize(all.papers); ++number) {
    const Record& record = all.papers[number];
    for (int place = 0; place < std::ssize(record.authors); ++place) {
      const Listing& author = record.authors[place];
      const Mention& mention = all.authors.mentions[author.mention];
      visit({whole_value(number), id_in(kPaperType, record.paper), whole_value(place + 1),
             id_in(kAuthorType, author.node), text_value(mention.name), id_value(mention),
             text_value(mention.orcid), affiliations_value(all, record, place)});
    }
  }
}

void RecordTables::each_reference(const Visit& visit) {
  visit(header_of({"record", "paper", "reference", "cited_paper", "cited_work"}));
  const Records& all = records();
  for (Index number = 0; number < std::ssize(all.papers); ++number) {
    const Record& record = all.papers[number];
    for (const int reference : record.references) {
      const CitedNode& cited = all.cited[reference];
      visit({whole_value(number), id_in(kPaperType, record.paper), text_value(all.references[reference]),
             id_in(kPaperType, cited.paper), id_in(kWorkType, cited.work)});
    }
  }
}

void RecordTables::each_row(std::string_view name, const Visit& visit) {
  const Visit interruptibly = [&, rows = Index{0}](Value::List row) mutable {
    if (++rows % 4096 == 0) allow_interruption();
    visit(std::move(row));
  };
  if (same_name(name, "nodes")) return each_node(interruptibly);
  if (same_name(name, "edges")) return each_edge(interruptibly);
  if (same_name(name, "records")) return each_record(interruptibly);
  if (same_name(name, "authorships")) return each_authorship(interruptibly);
  if (same_name(name, "references")) return each_reference(interruptibly);
  throw InputError(
      fmt::format("there is no table '{:.40}'; the tables are {}", name, fmt::join(kTableNames, ", ")));
}

Frame RecordTables::frame(std::string_view name) {
  Frame frame;
  each_row(name, [&](Value::List row) {
    if (frame.columns.empty()) {
      std::ranges::transform(row, std::back_inserter(frame.columns), cell_text);
    } else {
      frame.rows.push_back({std::move(row)});
    }
  });
  return frame;
}

Index RecordTables::write(std::string_view name, const std::filesystem::path& path) {
  OutputFile file(path);
  Index lines = 0;
  each_row(name, [&](const Value::List& row) {
    file.write(csv_line(row));
    ++lines;
  });
  file.flush();
  return lines - 1;
}

}  // namespace carl
