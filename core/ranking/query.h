// What a search asks, and what it answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/arcs.h"
#include "core/model/mention.h"
#include "core/model/scorer.h"

namespace carl {

/// One thing that results are to be like, or unlike. Several nodes of one type make one seed.
struct Seed {
  struct Tie {
    ArcId arc = 0;
    Link link;
  };

  Form form = Form::text;
  TypeId type = 0;
  std::vector<float> vector;       ///< zero if the encoder knows none of its words and links
  std::vector<Row> rows;           ///< itself, where the model has it; these are never among the results
  std::vector<std::string> words;  ///< of a text or a record, as far as the model has them
  std::vector<Tie> ties;           ///< a record's edges to the model's nodes
  /// The type of each node that a record names, and how it is named, whether or not the model has it.
  std::vector<std::pair<TypeId, Mention>> named;
  std::vector<float> sentence;  ///< a text's or a record's sentence vector, if it has one
  float weight = 1;             ///< negative for one that results are to be unlike
  Index unknown_words = 0;      ///< the distinct ones that `words` leaves out
  /// Whether it has those rows of the query's first seed that are of one topic. It then gets a list of its
  /// own.
  bool is_part = false;

  /// Whether the model knows nothing of it.
  [[nodiscard]] bool is_blank() const;
};

struct Query {
  std::string label;        ///< TYPE:ID, or "text"
  std::vector<Seed> seeds;  ///< the first is never negative
  std::vector<std::string> notes;

  [[nodiscard]] TypeId type() const { return seeds.front().type; }
  /// That of its one seed, or the weighted sum of the unit vectors of several.
  [[nodiscard]] std::vector<float> vector() const;
};

/// They apply before candidates are chosen.
struct Filters {
  std::optional<std::vector<NodeId>> among;
  Index min_links = 0;
  std::optional<double> since;   ///< see NodeHistory::last_time
  std::optional<double> before;  ///< see NodeHistory::first_time
  bool exclude_linked = false;
};

struct SearchOptions {
  TypeId type = 0;  ///< of the results
  Index k = 10;
  Filters filters;
  std::optional<Rank> rank;  ///< by default `learned`, in a model that has a ranking, and otherwise `cosine`
  bool reasons = false;
  std::optional<ArcId> arc;  ///< the relation that is to link the query with the results
  bool reason_lines = false;
};

/// Such as "Both cite", and those papers. It may have no nodes.
struct ReasonLine {
  std::string heading;
  std::vector<NodeId> nodes{};
};

/// Why a node is among the results. Each list has the most telling entries first, and may be cut short.
struct Reason {
  std::vector<std::string> words;  ///< of the query, which it has, or its closest nodes have
  std::vector<NodeId> closest;     ///< its neighbours that are most like the query: an author's papers
  std::vector<NodeId> shared;      ///< those that both it and the query are linked to: co-authors, references
  std::vector<ReasonLine> lines;   ///< all of it in words, if SearchOptions::reason_lines asks for that
};

struct Hit {
  NodeId node{};
  float score = 0;
  float cosine = 0;
  Reason reason;
};

struct Answer {
  std::vector<Hit> matches;        ///< best first; the earlier row wins a tie
  std::vector<std::string> notes;  ///< the query's, and what exclude_linked left out
  std::string fault;               ///< why there is no answer, for a query of which the model knows nothing
  bool fits = true;  ///< false for a text that is off the model's subjects; the first note says so
};

}  // namespace carl
