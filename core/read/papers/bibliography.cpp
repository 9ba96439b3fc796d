#include "core/read/papers/bibliography.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <malloc.h>
#include <array>
#include <cmath>
#include <future>
#include <utility>

#include "core/model/distinct.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/formats.h"
#include "core/read/identity/aliases.h"
#include "core/read/papers/catalogue.h"
#include "core/read/papers/directory.h"
#include "core/read/papers/filter.h"

namespace carl {
namespace {

constexpr TypeId kAuthor = 0;
constexpr TypeId kPaper = 1;
constexpr TypeId kVenue = 2;
constexpr std::array kTypes{kAuthorType, kPaperType, kVenueType};

KnownNodes* checked(KnownNodes* known) {
  if (known == nullptr) return nullptr;
  const std::vector<std::string>& names = known->network().types.names();
  for (const std::string_view type : kTypes) {
    if (std::ranges::count(names, type) > 0) continue;
    throw InputError(fmt::format(
        "papers need a model with the types author, paper and venue, and this one has {}; give new "
        "nodes as tables, as it was trained",
        fmt::join(names, ", ")));
  }
  return known;
}

/// Records are held until the last is read, as any of them may repeat a paper or tell who an author is.
class Builder {
 public:
  Builder(const Config::Data& data, const ReadOptions& options, Reporter& reporter)
      : data_(data),
        options_(options),
        known_(checked(options.known)),
        reporter_(reporter),
        bad_(data.skip_bad),
        aliases_(data, known_ != nullptr ? std::span(known_->network().aliases) : std::span<const Alias>()),
        filter_(data),
        catalogue_(known_),
        authors_(kAuthorType, &Record::authors, known_, data.exact_names),
        venues_(kVenueType, &Record::venue, known_, data.exact_names) {
    check_field_names(data.columns);
  }

  void read(TextFile& file) {
    const auto is_person = [&](std::string_view name) {
      return known_ != nullptr && !known_->spelt_like(kAuthorType, name, Likeness::same).empty();
    };
    read_papers({file,
                 bad_,
                 reporter_,
                 [&](Paper& paper, Index line) { add(paper, file, line); },
                 {data_.columns, options_.submissions},
                 is_person});
  }

  Network finish() && {
    Network network;
    network.aliases = aliases_.rows();
    network.nodes.resize(kTypes.size());
    add_nodes(network);
    network.relations.push_back({"writes", kAuthor, kPaper, {}});
    network.relations.push_back({"cites", kPaper, kPaper, {}});
    network.relations.push_back({"appears_in", kPaper, kVenue, {}});
    network.outside = {"reference", {}, {"cites_outside", kPaper, kTypes.size(), {}}};
    link(network.relations[0].edges, network.relations[1].edges, network.relations[2].edges, network.outside);
    report(network);
    if (read_ == 0) throw InputError("there is no paper: the input holds no record that can be read");
    if (papers_.described == 0)
      throw InputError(
          fmt::format("none of the {} papers passes the filters, such as data.since and data.before", read_));

    network.corpus = corpus_.get();
    papers_.complete_columns();
    network.nodes[kPaper] = std::move(papers_);
    for (const TypeId type : {kAuthor, kPaper, kVenue})
      network.types.add(std::string(kTypes[type]), std::ssize(network.nodes[type].ids));
    network.metapaths = {{"A", "P", "A"}, {"A", "P", "P", "A"}, {"A", "P", "V", "P", "A"}};

    // Empty texts go before the papers' for the authors, and after them for the rest.
    std::vector<Index>& offsets = network.corpus.texts.offsets;
    offsets.insert(offsets.begin(), network.types.first(kPaper), 0);
    offsets.resize(network.types.nodes() + 1, offsets.back());
    return network;
  }

 private:
  void add(Paper& paper, const TextFile& file, Index line) {
    ++read_;
    if (paper.doi.empty() && paper.id.starts_with("10.") && !data_.exact_names) paper.doi = doi_of(paper.id);
    aliases_.apply(paper);
    if (!filter_.keeps(paper)) return;
    Record record{std::move(paper.id),
                  std::move(paper.source),
                  std::move(paper.doi),
                  std::move(paper.title),
                  "",
                  std::move(paper.place),
                  paper.year,
                  Record::List(&lists_),
                  Record::List(&lists_),
                  Record::List(&lists_)};
    // With room for the title, which later goes before it. A copy then would leave the heap full of holes.
    record.abstract.reserve(record.title.size() + 1 + paper.abstract.size());
    record.abstract += paper.abstract;
    if (record.has_firm_id() && record.source != kAliasedIds) {
      const Mention id = catalogue_.number(record.id);
      first_records_.resize(catalogue_.mentions(), -1);
      if (first_records_[id] < 0) first_records_[id] = static_cast<int>(records_.size());
      const Record& first =
          first_records_[id] == std::ssize(records_) ? record : records_[first_records_[id]];
      if (is_other_work(record.title, record.doi, first.title, first.doi)) {
        return bad_.add(file.path(), line,
                        fmt::format("the id '{}' is that of '{}' too, so '{}' needs another",
                                    excerpt(record.id), excerpt(first.title), excerpt(record.title)));
      }
    }
    record.authors.reserve(paper.authors.size());
    record.references.reserve(paper.references.size());
    for (Named& author : paper.authors) record.authors.push_back(authors_.number(std::move(author)));
    if (paper.venue) record.venue.push_back(venues_.number(std::move(*paper.venue)));
    for (const std::string& reference : paper.references)
      record.references.push_back(catalogue_.mention(reference, paper.cites_in_words));
    check_node_count(std::ssize(records_) + 1);
    records_.push_back(std::move(record));
  }

  void add_nodes(Network& network) {
    const auto first_author = [&](const Record& record) {
      return record.authors.empty() ? "" : std::string_view(authors_[record.authors.front()].name);
    };
    std::vector<DistinctPaper> papers = distinct_papers(records_, first_author, known_, !data_.exact_names);
    repeated_ = std::ssize(records_) - std::ssize(papers);
    Directory::Nodes venues = venues_.resolve(records_, papers);
    if (data_.min_venue_papers > 0) {
      const std::vector<bool> kept = filter_.in_large_venues(venues.of_paper);
      std::erase_if(papers, [&](const DistinctPaper& paper) { return !kept[&paper - papers.data()]; });
      venues = venues_.resolve(records_, papers);
    }
    for (NodeSet::Column* column :
         {&papers_.ids, &papers_.names, &papers_.texts, &papers_.dois, &papers_.places, &papers_.namings})
      column->reserve(papers.size());
    for (const DistinctPaper& paper : papers) add_text(paper);
    corpus_ = std::async(options_.threads > 1 ? std::launch::async : std::launch::deferred, [this] {
      CorpusBuilder texts(options_.threads);
      texts.add_all(papers_.texts);
      return std::move(texts).finish();
    });
    Directory::Nodes authors = authors_.resolve(records_, papers);
    network.nodes[kAuthor] = std::move(authors.nodes);
    network.nodes[kVenue] = std::move(venues.nodes);
    authors_of_ = std::move(authors.of_paper);
    venue_of_ = std::move(venues.of_paper);
    papers_.bylines = std::move(authors.bylines);
    papers_.described = std::ssize(papers);

    for (const DistinctPaper& paper : papers) catalogue_.row_of_id(paper.id) = Row(&paper - papers.data());
    for (DistinctPaper& paper : papers) add_paper(paper);
    records_ = std::vector<Record>();
    lists_.release();
    for (const Alias& alias : network.aliases) {
      if (alias.type != kPaperType) continue;
      const Row row = catalogue_.row_of_id(alias.id);
      catalogue_.row_of_id(alias.alias) = row;
    }
  }

  /// Gives the leading record what the others have and it lacks, and takes its text.
  void add_text(const DistinctPaper& paper) {
    Record& lead = records_[paper.records.front()];
    for (const int number : paper.records) {
      const Record& record = records_[number];
      for (const auto field : {&Record::title, &Record::doi, &Record::place}) {
        if ((lead.*field).empty()) lead.*field = record.*field;
      }
      if (!lead.year) lead.year = record.year;
      if (record.abstract.size() > lead.abstract.size()) lead.abstract = record.abstract;
    }
    no_abstract_ += lead.abstract.empty() ? 1 : 0;
    papers_.texts.push_back(std::move(lead.abstract.insert(0, lead.title + '\n')));
  }

  void add_paper(DistinctPaper& paper) {
    const auto row = static_cast<Row>(papers_.ids.size());
    Record& lead = records_[paper.records.front()];
    std::vector<Named> namings;
    for (const int number : paper.records) {
      const Record& record = records_[number];
      namings.push_back({record.id, "", record.source});
      if (!record.doi.empty() && record.doi != lead.doi)
        namings.push_back({record.doi, "", std::string(kDois)});
      references_of_.values.insert(references_of_.values.end(), record.references.begin(),
                                   record.references.end());
    }
    references_of_.end_list();
    for (const Named& named : namings) {
      if (named.id == paper.id) continue;
      if (Row& holder = catalogue_.row_of_id(named.id); holder == kNoRow) holder = row;
    }
    papers_.dois.push_back(std::move(lead.doi));
    papers_.places.push_back(std::move(lead.place));
    papers_.add(std::move(paper.id), std::move(lead.title),
                lead.year ? static_cast<float>(*lead.year) : kNoTime);
    papers_.namings.emplace_back();
    set_namings(papers_, row, std::move(namings));
  }

  void link(std::vector<Edge>& writes, std::vector<Edge>& cites, std::vector<Edge>& appears_in,
            OutsideWorks& outside) {
    std::vector<bool> used(catalogue_.mentions());
    for (const Mention mention : references_of_.values) used[mention] = true;
    const std::vector<Match> matches = catalogue_.resolve(papers_, used);
    const std::vector<Row> works =
        options_.lists_outside_works
            ? std::move(catalogue_).list_outside(matches, used, options_.threads, outside)
            : std::vector<Row>(used.size(), kNoRow);

    writes.reserve(authors_of_.values.size());
    std::vector<Row> others;
    std::vector<Mention> mentions;
    for (Row row{}; row < papers_.described; ++row) {
      const float time = papers_.times[row];
      others.assign(authors_of_[row].begin(), authors_of_[row].end());
      repeated_links_ += sort_distinct(others);
      no_author_ += others.empty() ? 1 : 0;
      for (const Row author : others) writes.push_back({author, row, 1, time});

      mentions.assign(references_of_[row].begin(), references_of_[row].end());
      repeated_links_ += sort_distinct(mentions);
      others.clear();
      for (const Mention mention : mentions) {
        const Match match = matches[mention];
        ++(match.row == kNoRow ? unresolved_ : resolved_[static_cast<int>(match.by)]);
        if (match.row != kNoRow) others.push_back(match.row);
      }
      self_citations_ += static_cast<Index>(std::erase(others, row));
      repeated_links_ += sort_distinct(others);
      for (const Row cited : others) cites.push_back({row, cited, 1, time});

      others.clear();
      for (const Mention mention : mentions) {
        if (works[mention] != kNoRow) others.push_back(works[mention]);
      }
      sort_distinct(others);
      for (const Row work : others) outside.citations.edges.push_back({row, work, 1, time});
      for (const Row venue : venue_of_[row]) appears_in.push_back({row, venue, 1, time});
    }
  }

  void report_references() const {
    const auto [by_id, by_doi, by_title, by_place, unchecked] = resolved_;
    const Index resolved = by_id + by_doi + by_title + by_place;
    reporter_.note_count(unchecked, "references are ids that neither the model nor a record has");
    if (const Index all = resolved + unresolved_; all > 0) {
      reporter_.note(fmt::format(
          "  {} of {} {}references resolved ({:.1f}%): {} by id, {} by DOI, {} by title and year{}", resolved,
          all, unchecked > 0 ? "other " : "", 100.0 * resolved / all, by_id, by_doi, by_title,
          by_place > 0 ? fmt::format(", {} by author, year, volume and page", by_place) : ""));
    }

    reporter_.note_count(unresolved_, "references are to works outside the set");
    reporter_.note_count(self_citations_, "citations left out: of the citing paper itself");
  }

  void report_merges(const NodeSet& nodes, std::string_view type) const {
    Index count = 0;
    std::string example;
    for (Row row{}; row < std::ssize(nodes.ids); ++row) {
      const std::vector<std::string> aliases = aliases_of(nodes, row);
      if (count == 0 && !aliases.empty())
        example = fmt::format("'{}' with '{}'", excerpt(aliases.front()), excerpt(nodes.ids[row]));
      count += std::ssize(aliases);
    }
    reporter_.note_count(count, fmt::format("names or ids of {}s were merged, such as {}{}", type, example,
                                            known_ == nullptr ? "; merges.tsv lists them" : ""));
  }

  void report(const Network& network) const {
    const Index papers = papers_.described;
    reporter_.note(
        fmt::format("Read {} records: {} papers, {} authors, {} venues; {} authorships, {} citations", read_,
                    papers, network.nodes[kAuthor].ids.size(), network.nodes[kVenue].ids.size(),
                    network.relations[0].edges.size(), network.relations[1].edges.size()));
    bad_.report(reporter_);
    filter_.report(reporter_);
    reporter_.note_count(repeated_, "records repeat a paper, and were merged with it");
    for (const TypeId type : {kAuthor, kVenue}) report_merges(network.nodes[type], kTypes[type]);
    report_references();
    reporter_.note_count(repeated_links_,
                         "authors or references listed twice in one record, and counted once");
    reporter_.note_count(no_abstract_, "papers have no abstract");
    reporter_.note_count(no_author_, "papers have no author");
    reporter_.note_count(papers - std::ssize(venue_of_.values), "papers have no venue");
    reporter_.note_count(std::count_if(papers_.times.begin(), papers_.times.begin() + papers,
                                       [](float time) { return std::isnan(time); }),
                         "papers have no year");
    aliases_.report(reporter_);
  }

  const Config::Data& data_;
  ReadOptions options_;
  KnownNodes* known_;
  Reporter& reporter_;
  BadRecords bad_;
  Aliases aliases_;
  Filter filter_;
  Catalogue catalogue_;
  Directory authors_, venues_;
  std::pmr::monotonic_buffer_resource lists_;  ///< the records', which are freed together
  std::vector<Record> records_;
  std::vector<int> first_records_;  ///< by the mentions that are their ids

  NodeSet papers_;
  std::future<Corpus> corpus_;  ///< of the papers' texts, which is made while the rest is resolved
  Ragged<Row> authors_of_, venue_of_;
  Ragged<Mention> references_of_;

  Index read_ = 0, repeated_ = 0, repeated_links_ = 0, no_author_ = 0, no_abstract_ = 0, unresolved_ = 0,
        self_citations_ = 0;
  std::array<Index, 5> resolved_{};  ///< by Means
};

}  // namespace

Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  Network network = [&] {
    Builder builder(data, options, reporter);
    for (const std::filesystem::path& path : data.papers) {
      TextFile file = data.open(path);
      builder.read(file);
    }
    return std::move(builder).finish();
  }();
  // The records' memory lies between strings that stay, and training could not use it.
  if (options.known == nullptr) malloc_trim(0);
  return network;
}

Network read_bibliography(TextFile& file, const Config::Data& data, const ReadOptions& options,
                          Reporter& reporter) {
  Builder builder(data, options, reporter);
  builder.read(file);
  return std::move(builder).finish();
}

}  // namespace carl
