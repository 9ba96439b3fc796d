#include "core/papers/bibliography.h"

#include <fmt/format.h>

#include <unordered_map>

#include "core/papers/json_papers.h"
#include "kernels/error.h"

namespace carl {
namespace {

constexpr TypeId kAuthor = 0;
constexpr TypeId kPaper = 1;
constexpr TypeId kVenue = 2;

/// Nodes that exist by being named in records.
struct Directory {
  NodeSet nodes;
  std::unordered_map<std::string, Row> rows;

  Row row_of(const Named& node) {
    const auto [entry, added] = rows.try_emplace(node.id, nodes.ids.size());
    if (added) nodes.add(node.id, node.name, kNoTime);
    return entry->second;
  }

  /// Ids are kept as given, since users join on them. Those that are probably one name are pointed out.
  void warn_of_spellings(std::string_view kind, Reporter& reporter) const {
    std::unordered_map<std::string, const std::string*> first_spelling;
    Index count = 0;
    std::string example;
    for (const std::string& id : nodes.ids) {
      std::string key = fold(id);
      std::erase_if(key, [](char c) { return c == '.' || c == ' '; });
      const auto [first, added] = first_spelling.try_emplace(std::move(key), &id);
      if (!added && count++ == 0) example = fmt::format("'{}' and '{}'", *first->second, id);
    }
    if (count == 0) return;
    reporter.warn(
        fmt::format("{} {} differ from another only in letter case, full stops, spaces or Unicode form, such "
                    "as {}; they are separate nodes until they are spelt alike",
                    count, kind, example));
  }
};

class Builder {
 public:
  Builder(const Config::Data& data, const ReadOptions& options)
      : data_(data), options_(options), texts_(options.threads) {}

  void add(Paper& paper, const std::filesystem::path& file, Index line) {
    ++records_;
    if (!in_period(paper)) return;
    const auto row = static_cast<Row>(papers_.ids.size());
    const Row mention = mention_of(paper.id);
    if (paper_of_mention_[mention] >= 0) {
      if (repeated_++ == 0) first_repeat_ = fmt::format("{}:{}: the id '{}'", file.string(), line, paper.id);
      return;
    }
    paper_of_mention_[mention] = row;
    const float time = paper.year ? static_cast<float>(*paper.year) : kNoTime;

    std::vector<Row> others;
    others.reserve(paper.authors.size() + paper.references.size());
    for (const Named& author : paper.authors) others.push_back(authors_.row_of(author));
    repeated_links_ += drop_repeats(others);
    for (const Row author : others) writes_.push_back({author, row, 1, time});
    others.clear();
    for (const std::string& reference : paper.references) others.push_back(mention_of(reference));
    repeated_links_ += drop_repeats(others);
    self_citations_ += static_cast<Index>(std::erase(others, mention));
    for (const Row cited : others) cites_.push_back({row, cited, 1, time});
    if (paper.venue) appears_in_.push_back({row, venues_.row_of(*paper.venue), 1, time});

    no_author_ += paper.authors.empty() ? 1 : 0;
    no_abstract_ += paper.abstract.empty() ? 1 : 0;
    no_year_ += paper.year ? 0 : 1;
    texts_.add(paper.title + '\n' + paper.abstract);
    papers_.add(std::move(paper.id), std::move(paper.title), time);
  }

  Network finish(Reporter& reporter) && {
    papers_.described = std::ssize(papers_.ids);
    if (papers_.described == 0) {
      throw InputError(
          fmt::format("none of the {} papers is within data.since and data.before ({} have no year)",
                      records_, undated_));
    }
    resolve_citations();
    report(reporter);

    Network network;
    network.types.add("author", std::ssize(authors_.nodes.ids));
    network.types.add("paper", std::ssize(papers_.ids));
    network.types.add("venue", std::ssize(venues_.nodes.ids));
    for (NodeSet* nodes : {&authors_.nodes, &papers_, &venues_.nodes})
      network.nodes.push_back(std::move(*nodes));
    network.relations.push_back({"writes", kAuthor, kPaper, std::move(writes_)});
    network.relations.push_back({"cites", kPaper, kPaper, std::move(cites_)});
    network.relations.push_back({"appears_in", kPaper, kVenue, std::move(appears_in_)});
    network.metapaths = {{"A", "P", "A"}, {"A", "P", "P", "A"}, {"A", "P", "V", "P", "A"}};

    // Empty texts go before the papers' for the authors, and after them for the rest.
    network.corpus = std::move(texts_).finish();
    std::vector<Index>& offsets = network.corpus.texts.offsets;
    offsets.insert(offsets.begin(), network.types.first(kPaper), 0);
    offsets.resize(network.types.nodes() + 1, offsets.back());
    return network;
  }

 private:
  bool in_period(const Paper& paper) {
    if (!data_.since && !data_.before) return true;
    const bool inside = paper.year && (!data_.since || *paper.year >= *data_.since) &&
                        (!data_.before || *paper.year + 1 <= *data_.before);
    if (!inside) ++(paper.year ? outside_ : undated_);
    return inside;
  }

  /// A citation may come before its paper, so ids are numbered when first seen and resolved at the end.
  Row mention_of(const std::string& id) {
    const auto [entry, added] = mentions_.try_emplace(id, mentions_.size());
    if (added) paper_of_mention_.push_back(-1);
    return entry->second;
  }

  static Index drop_repeats(std::vector<Row>& rows) {
    std::ranges::sort(rows);
    const auto repeats = std::ranges::unique(rows);
    rows.erase(repeats.begin(), repeats.end());
    return std::ssize(repeats);
  }

  void resolve_citations() {
    if (options_.known_nodes != nullptr) {
      std::vector<const std::string*> ids(mentions_.size());
      for (const auto& [id, mention] : mentions_) ids[mention] = &id;
      for (std::size_t mention = 0; mention < ids.size(); ++mention) {
        if (paper_of_mention_[mention] >= 0) continue;
        paper_of_mention_[mention] = static_cast<Row>(papers_.ids.size());
        papers_.add(*ids[mention], "", kNoTime);
      }
    }
    for (Edge& edge : cites_) edge.to = paper_of_mention_[edge.to];
    unknown_citations_ =
        static_cast<Index>(std::erase_if(cites_, [](const Edge& edge) { return edge.to < 0; }));
    // An order that does not depend on the mentions of papers that were left out.
    std::ranges::sort(cites_, {}, [](const Edge& edge) { return std::pair(edge.from, edge.to); });
  }

  void report(Reporter& reporter) const {
    const auto count = [&](Index value, std::string_view what) {
      if (value > 0) reporter.note(fmt::format("  {} {}", value, what));
    };
    reporter.note(fmt::format(
        "Read {} records: {} papers, {} authors, {} venues; {} authorships, {} citations", records_,
        papers_.described, authors_.rows.size(), venues_.rows.size(), writes_.size(), cites_.size()));
    count(outside_, "papers left out: outside data.since and data.before");
    count(undated_, "papers left out: no year to compare with data.since and data.before");
    count(repeated_, "records left out: an earlier one has the same id");
    count(unknown_citations_, "citations left out: of papers that are not in the set");
    count(self_citations_, "citations left out: of the citing paper itself");
    count(repeated_links_, "authors or references listed twice in one record, and counted once");
    count(no_abstract_, "papers have no abstract");
    count(no_author_, "papers have no author");
    count(papers_.described - std::ssize(appears_in_), "papers have no venue");
    count(no_year_, "papers have no year");
    authors_.warn_of_spellings("authors", reporter);
    venues_.warn_of_spellings("venues", reporter);
    if (repeated_ > 0)
      reporter.warn(first_repeat_ + " was seen before; only the first record with an id is used");
  }

  Config::Data data_;
  ReadOptions options_;
  CorpusBuilder texts_;
  Directory authors_;
  Directory venues_;
  NodeSet papers_;
  std::unordered_map<std::string, Row> mentions_;
  std::vector<Row> paper_of_mention_;
  std::vector<Edge> writes_, cites_, appears_in_;

  Index records_ = 0, outside_ = 0, undated_ = 0, repeated_ = 0;
  Index unknown_citations_ = 0, self_citations_ = 0, repeated_links_ = 0;
  Index no_abstract_ = 0, no_author_ = 0, no_year_ = 0;
  std::string first_repeat_;
};

}  // namespace

Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  Builder builder(data, options);
  for (const std::filesystem::path& file : data.papers) {
    read_json_papers(file, reporter, [&](Paper& paper, Index line) { builder.add(paper, file, line); });
  }
  return std::move(builder).finish(reporter);
}

}  // namespace carl
