#include "core/network/lookup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "core/network/identity/directory.h"
#include "core/network/identity/same_paper.h"
#include "core/network/node_records.h"
#include "core/network/read_network.h"
#include "core/network/reading_summary.h"
#include "core/network/schema.h"
#include "core/read/formats/fields.h"
#include "core/read/tables/read_tables.h"

namespace carl {
namespace {

/// Compares one record with a model's papers.
class PaperSearch {
 public:
  PaperSearch(const KnownNodes& model, const Paper& paper)
      : model_(model),
        papers_(model.nodes(kPaperType)),
        paper_(paper),
        first_author_(Spelling::of_person(paper.authors.empty() ? "" : paper.authors.front().name)) {
    if (is_firm(paper.source)) ids_.emplace(paper.source, paper.id);
    if (!paper.doi.empty()) ids_.emplace(kDois, paper.doi);
  }

  Row by_doi() {
    const Row row = paper_.doi.empty() ? kNoRow : model_.find_any(kPaperType, paper_.doi);
    if (row == kNoRow) return row;
    return only_share_doi(paper_.title, first_author_, papers_.names[row], first_author_of(row)) ? kNoRow
                                                                                                 : row;
  }

  Row by_title() {
    if (!paper_.year || paper_.authors.empty() || paper_.title.empty()) return kNoRow;
    const std::string title = title_letters(paper_.title);
    std::set<Row> found;
    for (const Row author : model_.spelt_near(kAuthorType, first_author_)) {
      for (const Row row : model_.papers_of(author)) {
        const bool same_year = std::floor(papers_.times[row]) == static_cast<float>(*paper_.year);
        if (same_year && title_letters(papers_.names[row]) == title && may_be(row)) found.insert(row);
      }
    }
    return found.size() == 1 ? *found.begin() : kNoRow;
  }

  /// For an id that may be anyone's.
  Row by_key() {
    const Row row = model_.find(*model_.network().type_named(kPaperType), paper_.id);
    return row != kNoRow && !are_unlike(paper_.title, papers_.names[row]) && may_be(row) ? row : kNoRow;
  }

 private:
  [[nodiscard]] Spelling first_author_of(Row row) const {
    const std::string_view byline = entry_of(papers_.bylines, row);
    return Spelling::of_person(byline.substr(0, byline.find('\t')));
  }

  bool lies_elsewhere(Row row) {
    const std::span<const Row> venues = model_.of_paper(kVenueType, row);
    if (venues.empty() || !paper_.venue) return false;
    return std::ranges::all_of(
        mentions_of(model_.nodes(kVenueType), venues.front()), [&](const Mention& venue) {
          return lie_apart({&*paper_.venue, paper_.place}, {&venue, entry_of(papers_.places, row)});
        });
  }

  bool may_be(Row row) {
    FirmIds ids;
    for (const Mention& mention : mentions_of(papers_, row)) {
      if (is_firm(mention.source)) ids.emplace(mention.source, mention.id);
    }
    if (const std::string_view doi = entry_of(papers_.dois, row); !doi.empty()) ids.emplace(kDois, doi);
    const float year = std::floor(papers_.times[row]);
    if (paper_.year && !std::isnan(year) && year != static_cast<float>(*paper_.year)) return false;
    if ((paper_.authors.empty() || is_short_title(paper_.title)) && lies_elsewhere(row)) return false;
    return !are_strangers(first_author_of(row), first_author_) && !contradict(ids_, ids);
  }

  const KnownNodes& model_;
  const NodeSet& papers_;
  const Paper& paper_;
  Spelling first_author_;
  FirmIds ids_;
};

/// Builds the network of some records. The model's nodes that they may name join them as settled mentions, so
/// the builder's own rule tells who is who.
class Lookup {
 public:
  Lookup(const KnownNodes& model, const Config::Data& data)
      : model_(model),
        data_(data),
        aliases_(data, model.network().aliases),
        bad_(data.skip_bad),
        intake_(records_, data, aliases_, bad_) {}

  BadRecords& bad() { return bad_; }

  void add(Paper paper, const Origin& origin) {
    const Row known = find_paper(model_, paper, aliases_, data_.exact_names);
    if (intake_.add(std::move(paper), origin) == std::ssize(known_papers_)) known_papers_.push_back(known);
  }

  Network finish(int threads, Reporter& reporter) && {
    settle_candidates(kAuthorType, &Record::authors, records_.authors);
    settle_candidates(kVenueType, &Record::venue, records_.venues);
    add_known_papers();
    BuildOptions options{data_.exact_names, threads};
    options.teams = &teams_;
    options.match_more = [&](std::span<Citation> citations, NodeSet& papers) {
      name_papers(papers);
      match_in_model(citations, papers);
    };
    Built built = build_network(records_, aliases_, options);
    records_.papers.resize(known_papers_.size());
    name_nodes(kAuthorType, &Record::authors, records_.authors, built.author_groups,
               built.network.nodes[bibliography::kAuthors]);
    name_nodes(kVenueType, &Record::venue, records_.venues, built.venue_groups,
               built.network.nodes[bibliography::kVenues]);
    report_reading(built, intake_, bad_, reporter);
    aliases_.report(reporter);
    return std::move(built.network);
  }

 private:
  using List = std::vector<Listing> Record::*;

  void settle(std::string_view type, Row row) {
    if (!settled_.emplace(type, row).second) return;
    (type == kAuthorType ? records_.authors : records_.venues).settle(model_.nodes(type), row);
  }

  /// In the order of its byline.
  std::vector<int> authors_of(Row paper) {
    std::vector<int> numbers;
    const std::span<const Row> authors = model_.of_paper(kAuthorType, paper);
    for (const Row author : authors) settle(kAuthorType, author);
    const std::string_view byline = entry_of(model_.nodes(kPaperType).bylines, paper);
    for (auto& [row, mention] : in_byline_order(byline, authors, model_.nodes(kAuthorType)))
      numbers.push_back(records_.authors.mentions.number(std::move(mention)));
    return numbers;
  }

  /// The model's nodes that a mention may be, and for people their papers.
  void settle_candidates(std::string_view type, List list, const MentionTable& table) {
    std::set<Row> candidates;
    std::set<std::pair<int, const std::string*>> seen;
    for (const Record& record : records_.papers) {
      for (const Listing& listing : record.*list) {
        const Mention& mention = table.mentions[listing.mention];
        const std::string* aliased = aliases_.target(type, mention.id, {record.id});
        if (!seen.emplace(listing.mention, aliased).second) continue;
        const std::string& id = aliased != nullptr ? *aliased : mention.id;
        const Row row = model_.find(type, id);
        if (row != kNoRow) settle(type, row);
        if (row != kNoRow && mention.orcid.empty()) continue;
        for (const std::vector<Row>& rows :
             {model_.find_merged(type, id), model_.find_merged(type, mention.orcid),
              model_.spelt_near(type, spelling_for(type)(mention.name))})
          candidates.insert(rows.begin(), rows.end());
      }
    }
    std::set<Row> papers;
    for (const Row row : candidates) {
      settle(type, row);
      if (type == kAuthorType) papers.insert(model_.papers_of(row).begin(), model_.papers_of(row).end());
    }
    for (const Row paper : papers) teams_.add(authors_of(paper));
  }

  /// A record of one of the model's papers gets that paper's authors and venue as a second record, unless
  /// those would add to its own.
  void add_known_papers() {
    const NodeSet& papers = model_.nodes(kPaperType);
    for (std::size_t number = 0; number < known_papers_.size(); ++number) {
      const Row row = known_papers_[number];
      if (row == kNoRow) continue;
      Record& record = records_.papers[number];
      record.other_ids.push_back({papers.ids[row], "", std::string(kOwnIds)});
      if (is_other_work(record.title, record.doi, papers.names[row], entry_of(papers.dois, row))) continue;
      Record twin{
          .id = papers.ids[row], .source = std::string(kOwnIds), .min_venue_papers = record.min_venue_papers};
      if (model_.of_paper(kAuthorType, row).size() <= record.authors.size()) {
        for (const int mention : authors_of(row)) twin.authors.push_back({mention});
      }
      if (const auto venues = model_.of_paper(kVenueType, row); !venues.empty() && !record.venue.empty()) {
        settle(kVenueType, venues.front());
        twin.venue.push_back(
            {records_.venues.mentions.number(usual_mention(model_.nodes(kVenueType), venues.front()))});
      }
      records_.papers.push_back(std::move(twin));
    }
  }

  /// An id that the model lacks, for a new node that would have one of the model's.
  std::string free_id(std::string_view type, const NodeSet& nodes, Row row) {
    return unused_id(nodes, row, type == kPaperType, [&](const std::string& id) {
      return model_.find(type, id) != kNoRow ||
             (id != nodes.ids[row] && std::ranges::count(nodes.ids, id) > 0);
    });
  }

  void name_papers(NodeSet& papers) {
    std::vector<Row> known(papers.ids.size(), kNoRow);
    for (std::size_t number = 0; number < known_papers_.size(); ++number) {
      if (const Row row = records_.papers[number].paper; row != kNoRow)
        known[row] = std::max(known[row], known_papers_[number]);
    }
    for (Row row{}; row < std::ssize(known); ++row) {
      set_id(
          papers, row,
          known[row] == kNoRow ? free_id(kPaperType, papers, row) : model_.nodes(kPaperType).ids[known[row]]);
    }
  }

  void match_in_model(std::span<Citation> citations, NodeSet& papers) {
    const auto is_open = [](const Citation& citation) {
      return citation.uses > 0 && citation.match.row == kNoRow;
    };
    std::vector<std::string_view> texts;
    for (const Citation& citation : citations) {
      if (is_open(citation) && !citation.plain_id) texts.push_back(citation.text);
    }
    const NodeSet& known = model_.nodes(kPaperType);
    const std::vector<Match> found = match_references(texts, known);
    TextMap<Row> rows;
    for (Row row{}; row < std::ssize(papers.ids); ++row) rows.emplace(papers.ids[row], row);
    auto next = found.begin();
    for (Citation& citation : citations) {
      if (!is_open(citation)) continue;
      const Match match = citation.plain_id ? Match{} : *next++;
      if (match.row == kNoRow && citation.in_words) continue;
      const Row theirs = match.row == kNoRow ? model_.find_any(kPaperType, citation.text) : match.row;
      const std::string id(theirs == kNoRow ? citation.text : known.ids[theirs]);
      const auto [entry, added] = rows.try_emplace(id, static_cast<Row>(papers.ids.size()));
      if (added) papers.add(id, "", kNoTime);
      citation.match = {entry->second, theirs == kNoRow ? Means::unchecked : match.by};
    }
  }

  /// A settled node takes the model's id and name, and keeps only the mentions that the records have.
  void name_nodes(std::string_view type, List list, const MentionTable& table, std::span<const int> groups,
                  NodeSet& nodes) {
    std::vector<std::vector<Mention>> mentions(nodes.ids.size());
    for (const Record& record : records_.papers) {
      for (const auto [number, row] : record.*list) {
        if (row == kNoRow || groups[row] < 0) continue;
        Mention mention = table.mentions[number];
        if (const std::string* aliased = aliases_.target(type, mention.id, {record.id}))
          mention = {*aliased, mention.name, std::string(kAliasedIds)};
        mentions[row].push_back(std::move(mention));
      }
    }
    nodes.mentions.resize(nodes.ids.size());
    for (Row row{}; row < std::ssize(nodes.ids); ++row) {
      if (groups[row] < 0) {
        set_id(nodes, row, free_id(type, nodes, row));
        continue;
      }
      nodes.ids[row] = model_.nodes(type).ids[groups[row]];
      nodes.names[row] = model_.nodes(type).names[groups[row]];
      set_mentions(nodes, row, std::move(mentions[row]));
    }
    nodes.complete_columns();
  }

  const KnownNodes& model_;
  const Config::Data& data_;
  Records records_;
  Aliases aliases_;
  BadRecords bad_;
  Intake intake_;
  std::vector<Row> known_papers_;  ///< by record
  std::set<std::pair<std::string_view, Row>> settled_;
  Ragged<int> teams_;
};

}  // namespace

void require_bibliography(const Topology& model) {
  const std::vector<std::string>& names = model.types.names();
  for (const std::string_view type : {kAuthorType, kPaperType, kVenueType}) {
    if (std::ranges::count(names, type) > 0) continue;
    throw InputError(fmt::format(
        "papers need a model with the types author, paper and venue, and this one has {}; give new "
        "nodes as tables, as it was trained",
        fmt::join(names, ", ")));
  }
}

Row find_paper(const KnownNodes& model, const Paper& paper, Aliases& aliases, bool exact) {
  if (const std::string* id = aliases.target(kPaperType, paper.id)) return model.find_any(kPaperType, *id);
  const bool has_firm_id = is_firm(paper.source);
  Row row = has_firm_id ? model.find_any(kPaperType, paper.id) : kNoRow;
  if (row != kNoRow) return row;
  PaperSearch search(model, paper);
  row = search.by_doi();
  if (row == kNoRow && !exact) row = search.by_title();
  return row == kNoRow && !has_firm_id ? search.by_key() : row;
}

Network look_up(const KnownNodes& model, const Config::Data& data, bool submissions, int threads,
                Reporter& reporter) {
  if (names_tables(data)) return read_tables(data, threads, &model.network(), reporter);
  require_bibliography(model.network());
  Lookup lookup(model, data);
  read_paper_files(data, &model, submissions, lookup.bad(), reporter,
                   [&](Paper& paper, const Origin& origin) { lookup.add(std::move(paper), origin); });
  return std::move(lookup).finish(threads, reporter);
}

Network look_up(const KnownNodes& model, std::vector<Paper> papers) {
  const Config::Data data{.exact_names = true};
  Lookup lookup(model, data);
  for (Paper& paper : papers) lookup.add(std::move(paper), {});
  Reporter quiet;
  return std::move(lookup).finish(1, quiet);
}

}  // namespace carl
