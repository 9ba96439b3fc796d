#include "core/network/builder.h"

#include <future>
#include <utility>

#include "core/model/distinct.h"
#include "core/network/identity/directory.h"
#include "core/network/schema.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

using bibliography::kAppearsIn, bibliography::kWrites;
using bibliography::kAuthors, bibliography::kPapers, bibliography::kVenues, bibliography::kWorks;

class Builder {
 public:
  Builder(Records& records, Aliases& aliases, const BuildOptions& options)
      : records_(records),
        options_(options),
        views_(records, aliases, options.earlier_ids, options.exact_names),
        papers_(distinct_papers(records, views_.all(), !options.exact_names)) {
    network_.aliases = aliases.rows();
    network_.nodes.resize(kWorks);
    network_.relations = bibliography::relations();
    network_.outside = {std::string(kWorkType), {}, network_.relations.back()};
    network_.relations.pop_back();
    network_.metapaths = bibliography::metapaths();
  }

  Built build() && {
    const std::vector<std::string_view> earlier_ids = ids_before();
    Directory venues = directory_of_large_venues();
    NodeSet& papers = network_.nodes[kPapers];
    papers.resize(std::ssize(papers_),
                  {&NodeSet::texts, &NodeSet::dois, &NodeSet::places, &NodeSet::mentions});
    result_.no_abstract = std::ranges::count_if(
        papers_, [&](const DistinctPaper& paper) { return fullest_record(paper).abstract.empty(); });
    parallel_each<Row>(std::ssize(papers_), options_.threads, [&](Row row) { describe_paper(row); });
    papers.described = std::ssize(papers_);
    // The texts are tokenised while the rest is resolved.
    const bool alongside = options_.threads > 1 && options_.tokenises;
    std::future<Corpus> corpus = std::async(alongside ? std::launch::async : std::launch::deferred,
                                            [&, texts = std::span(papers.texts)] {
                                              CorpusBuilder builder(options_.threads);
                                              builder.add_all(texts);
                                              return std::move(builder).finish();
                                            });

    Directory authors = make_directory(
        {kAuthorType, records_.authors, views_.all(), options_.exact_names, options_.threads, options_.teams},
        papers_);
    papers.bylines = std::move(authors.bylines);
    link(authors.of_paper, venues.of_paper);
    network_.nodes[kAuthors] = std::move(authors.nodes);
    network_.nodes[kVenues] = std::move(venues.nodes);
    result_.author_groups = std::move(authors.groups);
    result_.venue_groups = std::move(venues.groups);

    std::vector<Citation> citations =
        match_citations(records_, papers_, network_, earlier_ids, options_.threads);
    if (options_.match_more) options_.match_more(citations, papers);
    result_.citations =
        add_citations(citations, papers_, options_.min_citations, options_.threads, records_, network_);

    for (const TypeId type : {kAuthors, kPapers, kVenues})
      network_.types.add(std::string(bibliography::kTypeNames[type]), std::ssize(network_.nodes[type].ids));
    if (options_.tokenises) set_corpus(corpus.get());
    papers.complete_columns();
    result_.network = std::move(network_);
    return std::move(result_);
  }

 private:
  /// By record.
  [[nodiscard]] std::vector<std::string_view> ids_before() const {
    std::vector<std::string_view> ids(options_.earlier_ids.empty() ? 0 : records_.papers.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (const Row row = records_.papers[i].paper; row != kNoRow) ids[i] = options_.earlier_ids[row];
    }
    return ids;
  }

  /// Also gives the records the rows of their papers.
  Directory directory_of_venues() {
    for (Record& record : records_.papers) record.paper = kNoRow;
    for (Row row{}; row < std::ssize(papers_); ++row) {
      for (const int record : papers_[row].records) records_.papers[record].paper = row;
    }
    return make_directory({kVenueType, records_.venues, views_.all(), options_.exact_names, options_.threads},
                          papers_);
  }

  /// Leaves out the papers of venues that are smaller than each of their records asks.
  Directory directory_of_large_venues() {
    Directory venues = directory_of_venues();
    std::vector<Index> sizes(venues.nodes.ids.size());
    for (const Row venue : venues.of_paper.values) ++sizes[venue];
    for (Index row = 0; row < std::ssize(papers_); ++row) {
      const Index size = venues.of_paper[row].empty() ? 0 : sizes[venues.of_paper[row].front()];
      const auto asks_more = [&](int record) { return records_.papers[record].min_venue_papers > size; };
      if (std::ranges::all_of(papers_[row].records, asks_more)) papers_[row].records.clear();
    }
    result_.held = static_cast<Index>(
        std::erase_if(papers_, [](const DistinctPaper& paper) { return paper.records.empty(); }));
    if (result_.held > 0) return directory_of_venues();
    return venues;
  }

  /// That of the first of the paper's records which has one.
  [[nodiscard]] const std::string& first_given(const DistinctPaper& paper,
                                               std::string Record::* field) const {
    const auto found = std::ranges::find_if(
        paper.records, [&](int record) { return !(records_.papers[record].*field).empty(); });
    return records_.papers[found == paper.records.end() ? paper.records.front() : *found].*field;
  }

  /// The one with the longest abstract.
  Record& fullest_record(const DistinctPaper& paper) {
    return records_.papers[std::ranges::max(paper.records, {}, [&](int number) {
      const Record& record = records_.papers[number];
      return std::pair(record.abstract.size(), !record.abstract_is_text);
    })];
  }

  /// The title and the longest abstract.
  std::string take_text(const DistinctPaper& paper, const std::string& title) {
    Record& fullest = fullest_record(paper);
    if (fullest.abstract_is_text) return fullest.abstract;
    if (fullest.title != title) return title + '\n' + fullest.abstract;
    fullest.lends_text = true;
    fullest.title = std::string();
    return std::move(std::exchange(fullest.abstract, {}).insert(0, title + '\n'));
  }

  void describe_paper(Row row) {
    const DistinctPaper& paper = papers_[row];
    NodeSet& papers = network_.nodes[kPapers];
    const std::string& doi = first_given(paper, &Record::doi);
    std::optional<float> year;
    std::vector<Mention> mentions;
    for (const int number : paper.records) {
      const RecordView& view = views_.all()[number];
      const Record& record = *view.record;
      if (!year) year = record.year;
      mentions.push_back({std::string(view.id), "", std::string(view.source)});
      if (!record.doi.empty() && record.doi != doi) mentions.push_back({record.doi, "", std::string(kDois)});
      mentions.insert(mentions.end(), record.other_ids.begin(), record.other_ids.end());
    }
    papers.ids[row] = paper.id;
    papers.names[row] = first_given(paper, &Record::title);
    papers.times[row] = year.value_or(kNoTime);
    papers.dois[row] = doi;
    papers.places[row] = first_given(paper, &Record::place);
    papers.texts[row] = take_text(paper, papers.names[row]);
    set_mentions(papers, row, std::move(mentions));
  }

  void link(const Ragged<Row>& authors_of, const Ragged<Row>& venue_of) {
    std::vector<Edge>& writes = network_.relations[kWrites].edges.own();
    writes.reserve(authors_of.values.size());
    std::vector<Row> authors;
    for (Row row{}; row < std::ssize(papers_); ++row) {
      const float time = network_.nodes[kPapers].times[row];
      authors.assign(authors_of[row].begin(), authors_of[row].end());
      result_.repeated_authors += sort_distinct(authors);
      result_.no_author += authors.empty() ? 1 : 0;
      for (const Row author : authors) writes.push_back({author, row, 1, time});
      for (const Row venue : venue_of[row])
        network_.relations[kAppearsIn].edges.push_back({row, venue, 1, time});
    }
  }

  /// Empty texts go before the papers' for the authors, and after them for the rest.
  void set_corpus(Corpus of_papers) {
    network_.corpus = std::move(of_papers);
    std::vector<Index>& offsets = network_.corpus.texts.offsets;
    offsets.insert(offsets.begin(), network_.types.first(kPapers), 0);
    offsets.resize(network_.types.nodes() + 1, offsets.back());
  }

  Records& records_;
  const BuildOptions& options_;
  RecordViews views_;
  std::vector<DistinctPaper> papers_;
  Network network_;
  Built result_;
};

}  // namespace

Built build_network(Records& records, Aliases& aliases, const BuildOptions& options) {
  return Builder(records, aliases, options).build();
}

}  // namespace carl
