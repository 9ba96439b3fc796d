#include "core/network/citations/citations.h"

#include "core/model/distinct.h"
#include "core/network/citations/works.h"
#include "core/network/schema.h"
#include "core/read/formats/fields.h"

namespace carl {
namespace {

using PaperIds = TextMap<Row, std::string_view>;

/// A paper's own id counts first, then those of its records, and then the one that it had before.
PaperIds ids_of_papers(const Records& records, const Network& network,
                       std::span<const std::string_view> earlier_ids) {
  const NodeSet& papers = network.nodes[bibliography::kPapers];
  PaperIds rows = places_of<Row>(papers.ids);
  PaperIds merged;
  for (const Record& record : records.papers) {
    if (record.paper == kNoRow) continue;
    const auto claim = [&](std::string_view id) {
      if (id.empty() || id == papers.ids[record.paper]) return;
      Row& holder = merged.try_emplace(id, record.paper).first.value();
      if (papers.ids[record.paper] < papers.ids[holder]) holder = record.paper;
    };
    claim(record.id);
    if (record.doi != entry_of(papers.dois, record.paper)) claim(record.doi);
    for (const Mention& other : record.other_ids) claim(other.id);
  }
  rows.insert(merged.begin(), merged.end());
  for (std::size_t i = 0; i < earlier_ids.size(); ++i) {
    const Row row = records.papers[i].paper;
    // A DOI that a correction has taken from the paper is another work's.
    if (!earlier_ids[i].empty() && row != kNoRow && !earlier_ids[i].starts_with("10."))
      rows.try_emplace(earlier_ids[i], row);
  }
  for (const Alias& alias : network.aliases) {
    if (alias.type != kPaperType) continue;
    if (const Row row = value_or(rows, alias.id, kNoRow); row != kNoRow) rows[alias.alias] = row;
  }
  return rows;
}

bool is_settled(const Records& records, std::size_t reference) {
  return reference < records.cited.size() && records.cited[reference].settled;
}

/// The works that the citations of no paper mean.
class OutsideWorkList {
 public:
  OutsideWorkList(const Records& records, std::span<const Citation> citations, bool is_wanted, int threads)
      : rows_(citations.size(), kNoRow) {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < citations.size() && is_wanted; ++i) {
      const Citation& citation = citations[i];
      const bool has_paper = citation.match.row != kNoRow && citation.match.by != Means::unchecked;
      if (citation.uses == 0 || has_paper) continue;
      open.push_back(i);
      references_.push_back({citation.text, citation.plain_id, citation.uses, is_settled(records, i)});
    }
    Works::Grouping grouping = Works::gather(references_, threads);
    for (std::size_t i = 0; i < open.size(); ++i) rows_[open[i]] = grouping.rows[i];
    firsts_ = std::move(grouping.firsts);
  }

  /// Or kNoRow.
  [[nodiscard]] Row row_of(std::size_t citation) const { return rows_[citation]; }

  /// Gives nodes to the works that enough of the edges lead to, and forgets the others and their edges.
  void keep_cited(Index min_citations, int threads, OutsideWorks& outside) {
    const std::vector<Row> kept =
        keep_cited_ends(outside.citations.edges.own(), std::ssize(firsts_), min_citations);
    std::vector<std::size_t> firsts;
    for (std::size_t work = 0; work < kept.size(); ++work) {
      if (kept[work] != kNoRow) firsts.push_back(firsts_[work]);
    }
    outside.works = Works::describe(references_, firsts, threads);
    for (Row& row : rows_) row = row == kNoRow ? row : kept[row];
  }

 private:
  std::vector<Works::Reference> references_;
  std::vector<Row> rows_;
  std::vector<std::size_t> firsts_;
};

}  // namespace

std::vector<Citation> match_citations(const Records& records, std::span<const DistinctPaper> papers,
                                      const Network& network, std::span<const std::string_view> earlier_ids,
                                      int threads) {
  std::vector<Citation> citations(records.references.size());
  for (const Record& record : records.papers) {
    if (record.paper == kNoRow) continue;
    for (const int reference : record.references) {
      ++citations[reference].uses;
      citations[reference].in_words |= record.cites_in_words;
    }
  }
  const PaperIds rows = ids_of_papers(records, network, earlier_ids);
  std::vector<int> open;
  std::vector<std::string_view> texts;
  for (int i = 0; i < std::ssize(citations); ++i) {
    Citation& citation = citations[i];
    if (citation.uses == 0) continue;
    citation.text = records.references[i];
    citation.in_words |= std::ranges::count(citation.text, ' ') >= (is_settled(records, i) ? 1 : 3);
    citation.plain_id = !citation.in_words && doi_of(citation.text).empty();
    citation.match.row = value_or(rows, citation.text, kNoRow);
    if (citation.match.row != kNoRow || citation.plain_id) continue;
    open.push_back(i);
    texts.push_back(citation.text);
  }
  const std::vector<Match> found = match_references(texts, network.nodes[bibliography::kPapers], threads);
  for (std::size_t i = 0; i < open.size(); ++i) citations[open[i]].match = found[i];

  // An outside work that stood beside a paper is not that paper, until a new record of it says so.
  for (std::size_t i = 0; i < records.cited.size(); ++i) {
    Match& match = citations[i].match;
    if (!is_settled(records, i) || match.row == kNoRow) continue;
    const auto is_old = [&](int record) { return records.papers[record].settled; };
    if (std::ranges::all_of(papers[match.row].records, is_old)) match = {};
  }
  return citations;
}

CitationCounts add_citations(std::span<const Citation> citations, std::span<const DistinctPaper> papers,
                             Index min_citations, int threads, Records& records, Network& network) {
  OutsideWorks& outside = network.outside;
  OutsideWorkList works(records, citations, min_citations > 0, threads);
  CitationCounts counts;
  std::vector<int> references;
  std::vector<Row> cited;
  for (Row row{}; row < std::ssize(papers); ++row) {
    const float time = network.nodes[bibliography::kPapers].times[row];
    references.clear();
    for (const int record : papers[row].records)
      std::ranges::copy(records.papers[record].references, std::back_inserter(references));
    counts.repeated += sort_distinct(references);

    cited.clear();
    for (const int reference : references) {
      const Match match = citations[reference].match;
      if (match.row == kNoRow) {
        ++counts.unresolved;
      } else {
        ++counts.resolved[static_cast<int>(match.by)];
        cited.push_back(match.row);
      }
    }
    counts.of_itself += static_cast<Index>(std::erase(cited, row));
    counts.repeated += sort_distinct(cited);
    for (const Row paper : cited)
      network.relations[bibliography::kCites].edges.push_back({row, paper, 1, time});

    cited.clear();
    for (const int reference : references) {
      if (const Row work = works.row_of(reference); work != kNoRow) cited.push_back(work);
    }
    sort_distinct(cited);
    for (const Row work : cited) outside.citations.edges.push_back({row, work, 1, time});
  }
  const Index all = std::ssize(outside.citations.edges);
  works.keep_cited(min_citations, threads, outside);
  counts.too_rare = all - std::ssize(outside.citations.edges);
  records.cited.resize(citations.size());
  for (std::size_t i = 0; i < citations.size(); ++i) {
    records.cited[i].paper = citations[i].match.row;
    records.cited[i].work = works.row_of(i);
  }
  return counts;
}

}  // namespace carl
