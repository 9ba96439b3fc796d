#include "core/read/papers/bibliography.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "core/io/spellings.h"
#include "core/read/papers/aliases.h"
#include "core/read/papers/catalogue.h"
#include "core/read/papers/directory.h"
#include "core/read/papers/filter.h"
#include "core/read/papers/formats.h"
#include "sampler/renumbering.h"

namespace carl {
namespace {

constexpr TypeId kAuthor = 0;
constexpr TypeId kPaper = 1;
constexpr TypeId kVenue = 2;
constexpr std::array<const char*, 3> kTypes{"author", "paper", "venue"};

/// The model's papers, or null without a model.
const NodeSet* known_papers(const ReadOptions& options) {
  if (options.known_nodes == nullptr) return nullptr;
  const std::vector<std::string>& names = options.known_types->names();
  for (const char* type : kTypes) {
    if (std::ranges::count(names, type) > 0) continue;
    throw InputError(fmt::format(
        "papers need a model with the types author, paper and venue, and this one has {}; give new "
        "nodes as tables, as it was trained",
        fmt::join(names, ", ")));
  }
  return &(*options.known_nodes)[options.known_types->find("paper")];
}

template <class T>
Index drop_repeats(std::vector<T>& rows) {
  std::ranges::sort(rows);
  const auto repeats = std::ranges::unique(rows);
  rows.erase(repeats.begin(), repeats.end());
  return std::ssize(repeats);
}

/// Keeps the elements at these ascending places, as far as there are any.
template <class T>
void keep_rows(std::vector<T>& values, std::span<const Row> rows) {
  std::size_t count = 0;
  for (const Row row : rows) {
    if (row < std::ssize(values)) std::swap(values[count++], values[row]);
  }
  values.resize(count);
}

template <class T>
void keep_rows(Ragged<T>& lists, std::span<const Row> rows) {
  Ragged<T> kept;
  for (const Row row : rows) kept.add(lists[row]);
  lists = std::move(kept);
}

/// Numbers the values that are not negative 0, 1, 2... as they appear, and returns the old number of each.
template <class T>
std::vector<T> renumber(std::vector<T>& values) {
  Renumbering<T> numbers;
  for (T& value : values) value = value < 0 ? value : T{numbers.number(value)};
  return numbers.ids();
}

/// Records are held as numbers until the last is read, as only then are the venues' sizes known.
class Builder {
 public:
  Builder(const Config::Data& data, const ReadOptions& options, Reporter& reporter)
      : data_(data),
        options_(options),
        reporter_(reporter),
        bad_(data.skip_bad),
        aliases_(data.aliases),
        filter_(data),
        catalogue_(known_papers(options)),
        texts_(options.threads) {
    check_field_names(data.columns);
  }

  void read(TextFile& file) {
    read_papers({file, bad_, reporter_, [&](Paper& paper, Index line) { add(paper, file, line); }},
                data_.columns);
  }

  Network finish() && {
    Network network;
    network.corpus = std::move(texts_).finish();
    if (data_.min_venue_papers > 0) keep_papers(filter_.in_large_venues(venue_of_), network.corpus);
    papers_.described = std::ssize(papers_.ids);
    network.relations.push_back({"writes", kAuthor, kPaper, {}});
    network.relations.push_back({"cites", kPaper, kPaper, {}});
    network.relations.push_back({"appears_in", kPaper, kVenue, {}});
    network.nodes.resize(kTypes.size());
    network.nodes[kAuthor] = std::move(authors_).take(renumber(authors_of_.values));
    network.nodes[kVenue] = std::move(venues_).take(renumber(venue_of_));
    network.outside = {"reference", {}, {"cites_outside", kPaper, kTypes.size(), {}}};
    link(network.relations[0].edges, network.relations[1].edges, network.relations[2].edges, network.outside);
    report(network);
    if (records_ == 0) throw InputError("there is no paper: the input holds no record that can be read");
    if (papers_.described == 0)
      throw InputError(fmt::format(
          "none of the {} papers passes the filters, such as data.since and data.before", records_));

    papers_.complete_columns();
    network.nodes[kPaper] = std::move(papers_);
    for (const TypeId type : {kAuthor, kPaper, kVenue})
      network.types.add(kTypes[type], std::ssize(network.nodes[type].ids));
    network.metapaths = {{"A", "P", "A"}, {"A", "P", "P", "A"}, {"A", "P", "V", "P", "A"}};

    // Empty texts go before the papers' for the authors, and after them for the rest.
    std::vector<Index>& offsets = network.corpus.texts.offsets;
    offsets.insert(offsets.begin(), network.types.first(kPaper), 0);
    offsets.resize(network.types.nodes() + 1, offsets.back());
    return network;
  }

 private:
  void add(Paper& paper, const TextFile& file, Index line) {
    ++records_;
    aliases_.apply(paper);
    if (!filter_.keeps(paper)) return;
    const auto row = static_cast<Row>(papers_.ids.size());
    if (const auto shared = catalogue_.enter(paper, row)) {
      const bool by_id = shared == Means::id;
      if (repeated_++ > 0) return;
      first_repeat_ = fmt::format("{}:{}: the {} '{}'", file.path().string(), line, by_id ? "id" : "DOI",
                                  by_id ? paper.id : paper.doi);
      return;
    }
    std::string& byline = papers_.bylines.emplace_back();
    for (const Named& author : paper.authors) {
      authors_of_.values.push_back(authors_.row_of(author));
      (byline += byline.empty() ? "" : "\t") += author.name.empty() ? author.id : author.name;
    }
    authors_of_.end_list();
    for (const std::string& reference : paper.references)
      references_of_.values.push_back(catalogue_.mention(reference, paper.cites_in_words));
    references_of_.end_list();
    venue_of_.push_back(paper.venue ? venues_.row_of(*paper.venue) : kNoRow);
    has_abstract_.push_back(paper.abstract.empty() ? 0 : 1);
    texts_.add(papers_.texts.emplace_back(paper.title + '\n' + paper.abstract));
    papers_.add(std::move(paper.id), std::move(paper.title),
                paper.year ? static_cast<float>(*paper.year) : kNoTime);
    if (paper.doi.empty()) return;
    papers_.dois.resize(row);
    papers_.dois.push_back(std::move(paper.doi));
  }

  /// Leaves everything as if the other papers had never been read.
  void keep_papers(std::span<const Row> rows, Corpus& corpus) {
    catalogue_.keep(rows);
    for (auto* column : {&papers_.ids, &papers_.names, &papers_.dois, &papers_.texts, &papers_.bylines})
      keep_rows(*column, rows);
    for (auto* lists : {&references_of_, &corpus.texts}) keep_rows(*lists, rows);
    keep_rows(authors_of_, rows);
    keep_rows(papers_.times, rows);
    keep_rows(venue_of_, rows);
    keep_rows(has_abstract_, rows);
    std::vector<std::string> words;
    for (const std::int32_t word : renumber(corpus.texts.values))
      words.push_back(std::move(corpus.words[word]));
    corpus.words = std::move(words);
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
      repeated_links_ += drop_repeats(others);
      no_author_ += others.empty() ? 1 : 0;
      for (const Row author : others) writes.push_back({author, row, 1, time});

      mentions.assign(references_of_[row].begin(), references_of_[row].end());
      repeated_links_ += drop_repeats(mentions);
      others.clear();
      for (const Mention mention : mentions) {
        const Match match = matches[mention];
        ++(match.row == kNoRow ? unresolved_ : resolved_[static_cast<int>(match.by)]);
        if (match.row != kNoRow) others.push_back(match.row);
      }
      self_citations_ += static_cast<Index>(std::erase(others, row));
      repeated_links_ += drop_repeats(others);
      for (const Row cited : others) cites.push_back({row, cited, 1, time});

      others.clear();
      for (const Mention mention : mentions) {
        if (works[mention] != kNoRow) others.push_back(works[mention]);
      }
      drop_repeats(others);
      for (const Row work : others) outside.citations.edges.push_back({row, work, 1, time});
      if (venue_of_[row] != kNoRow) appears_in.push_back({row, venue_of_[row], 1, time});
    }
  }

  void report_references() const {
    const auto [by_id, by_doi, by_title, by_place, unchecked] = resolved_;
    const Index resolved = by_id + by_doi + by_title + by_place;
    reporter_.note_count(unchecked, "references are ids to look for in the model");
    if (const Index all = resolved + unresolved_; all > 0) {
      reporter_.note(fmt::format(
          "  {} of {} {}references resolved ({:.1f}%): {} by id, {} by DOI, {} by title and year{}", resolved,
          all, unchecked > 0 ? "other " : "", 100.0 * resolved / all, by_id, by_doi, by_title,
          by_place > 0 ? fmt::format(", {} by author, year, volume and page", by_place) : ""));
    }

    reporter_.note_count(unresolved_, "references are to works outside the set");
    reporter_.note_count(self_citations_, "citations left out: of the citing paper itself");
  }

  void report(const Network& network) const {
    const Index papers = papers_.described;
    reporter_.note(
        fmt::format("Read {} records: {} papers, {} authors, {} venues; {} authorships, {} citations",
                    records_, papers, network.nodes[kAuthor].ids.size(), network.nodes[kVenue].ids.size(),
                    network.relations[0].edges.size(), network.relations[1].edges.size()));
    bad_.report(reporter_);
    filter_.report(reporter_);
    reporter_.note_count(repeated_, "records left out: an earlier one has the same id or DOI");
    report_references();
    reporter_.note_count(repeated_links_,
                         "authors or references listed twice in one record, and counted once");
    reporter_.note_count(std::ranges::count(has_abstract_, 0), "papers have no abstract");
    reporter_.note_count(no_author_, "papers have no author");
    reporter_.note_count(std::ranges::count(venue_of_, kNoRow), "papers have no venue");
    reporter_.note_count(std::count_if(papers_.times.begin(), papers_.times.begin() + papers,
                                       [](float time) { return std::isnan(time); }),
                         "papers have no year");
    aliases_.report(reporter_);
    for (const TypeId type : {kAuthor, kVenue}) {
      warn_of_spellings(network.nodes[type].ids, fmt::format("{}s", kTypes[type]),
                        "spelt alike or joined in data.aliases", reporter_);
    }
    if (repeated_ > 0)
      reporter_.warn(first_repeat_ + " was seen before; only the first record with it is used");
  }

  const Config::Data& data_;
  ReadOptions options_;
  Reporter& reporter_;
  BadRecords bad_;
  Aliases aliases_;
  Filter filter_;
  Catalogue catalogue_;
  CorpusBuilder texts_;
  Directory authors_, venues_;

  NodeSet papers_;  ///< its dois reach as far as any paper has one
  Ragged<Row> authors_of_;
  Ragged<Mention> references_of_;
  std::vector<Row> venue_of_;
  std::vector<char> has_abstract_;

  Index records_ = 0, repeated_ = 0, repeated_links_ = 0, no_author_ = 0, unresolved_ = 0,
        self_citations_ = 0;
  std::array<Index, 5> resolved_{};  ///< by Means
  std::string first_repeat_;
};

}  // namespace

Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  Builder builder(data, options, reporter);
  for (const std::filesystem::path& path : data.papers) {
    TextFile file(path);
    builder.read(file);
  }
  return std::move(builder).finish();
}

Network read_bibliography(TextFile& file, const Config::Data& data, const ReadOptions& options,
                          Reporter& reporter) {
  Builder builder(data, options, reporter);
  builder.read(file);
  return std::move(builder).finish();
}

}  // namespace carl
