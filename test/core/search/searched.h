// A model with a searcher over it.
#pragma once

#include "core/search/searcher.h"
#include "test/support/support.h"
#include "test/support/types.h"

namespace carl::test {

struct Searched {
  explicit Searched(Model trained) : model(std::move(trained)) {}

  Query about(const std::string& node) {
    return searcher.queries().of_nodes(searcher.queries().find(Strings{node}));
  }
  Query submission(const std::string& line) {
    return searcher.queries().of_records(look_up_text(model, line)).at(0);
  }

  [[nodiscard]] Strings ids_of(std::span<const NodeId> nodes) const {
    Strings found;
    for (const NodeId node : nodes) found.push_back(id_of(model, node));
    return found;
  }
  /// Best first.
  Strings ranked(const Query& query, const SearchOptions& options) {
    Strings found;
    const Answer answer = searcher.search(query, options);
    for (const Hit& match : answer.matches) found.push_back(id_of(model, match.node));
    for (const std::string& line : answer.notes) report.note(line);
    return found;
  }
  /// Up to 100, sorted by id.
  Strings ids(const Query& query, TypeId type, const Filters& filters) {
    Strings found = ranked(query, {type, 100, filters});
    std::ranges::sort(found);
    return found;
  }

  Model model;
  std::unique_ptr<Backend> backend = cpu();
  Recorder report;
  Searcher searcher{{*backend, 1, report}, model};
};

}  // namespace carl::test
