#pragma once

#include <fmt/format.h>

#include "core/network/read_network.h"
#include "core/read/formats/formats.h"
#include "test/support/catch.h"
#include "test/support/support.h"

namespace carl::test {

using Strings = std::vector<std::string>;

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

inline std::vector<Paper> papers_in(TextFile& file, Reporter& reporter, bool skip_bad,
                                    const ColumnNames& columns) {
  std::vector<Paper> papers;
  BadRecords bad(skip_bad);
  read_papers({file, bad, reporter, [&](Paper& paper, Index) { papers.push_back(paper); }, {columns}});
  bad.report(reporter);
  return papers;
}

/// Each record as "id|title|abstract|authors|venue|year|references|doi", on a line.
inline std::string records(const std::string& text, Reporter& reporter, bool skip_bad,
                           const ColumnNames& columns = {}) {
  const auto spelt = [](const Mention& node) {
    return node.id == node.name ? node.id : node.id + '=' + node.name;
  };
  TextFile file("papers", text);
  std::string lines;
  for (const Paper& paper : papers_in(file, reporter, skip_bad, columns)) {
    lines += paper.id + '|' + paper.title + '|' + paper.abstract + '|';
    for (const Mention& author : paper.authors) lines += spelt(author) + '/';
    lines += '|' + spelt(paper.venue.value_or(Mention{})) + '|' +
             (paper.year ? std::to_string(*paper.year) : "") + '|';
    for (const std::string& reference : paper.references) lines += reference + '/';
    lines += '|' + paper.doi + '\n';
  }
  return lines;
}

inline std::string records(const std::string& text, const ColumnNames& columns = {}) {
  Reporter quiet;
  return records(text, quiet, false, columns);
}

inline std::string reading_error(const std::string& text, const ColumnNames& columns = {}) {
  return input_error([&] { records(text, columns); });
}

/// A relation's edges, as "from>to from>to ".
inline std::string edges_of(const Network& network, int relation_number) {
  const Relation& relation = network.relations[relation_number];
  std::string text;
  for (const Edge& edge : relation.edges) {
    text += fmt::format("{}>{} ", network.nodes[relation.from].ids[edge.from],
                        network.nodes[relation.to].ids[edge.to]);
  }
  return text;
}

/// Everything that a reader makes, as text.
inline std::string outline(const Network& network) {
  std::string text;
  for (const NodeSet& nodes : network.nodes) {
    for (std::size_t i = 0; i < nodes.ids.size(); ++i) text += nodes.ids[i] + '=' + nodes.names[i] + ' ';
  }
  for (int relation = 0; relation < 3; ++relation) {
    text += network.relations[relation].name + ": " + edges_of(network, relation);
    for (const Edge& edge : network.relations[relation].edges) text += fmt::format("{} ", edge.time);
  }
  for (const std::int32_t word : network.corpus.texts.values)
    text += fmt::format("{}:{} ", word, network.corpus.words[word]);
  return text;
}

}  // namespace carl::test
