// What a field and each of its topics hold.
#pragma once

#include "core/new_nodes/model_index.h"

namespace carl {

struct Leader {
  std::string node;  ///< TYPE:ID; empty for an institution
  std::string name;
  std::optional<int> year;  ///< of a document
  std::string description;  ///< likewise
  Index count = 0;
};

inline constexpr std::string_view kLocalCitations = "local citations";

/// The foremost of one kind.
struct LeaderList {
  std::string kind;     ///< a type, or "institution"
  std::string counted;  ///< what the counts are of, such as "papers" or "local citations"
  bool is_outside = false;
  std::vector<Leader> leaders{};
};

enum class Trend { unknown, falling, steady, rising };
inline constexpr auto kTrendNames = std::to_array<std::string_view>({"", "falling", "steady", "rising"});

struct TopicSummary {
  std::string id, parent, label, colour;
  Index members = 0;
  std::map<int, Index> by_year;
  /// Its shares of the field's members before FieldSummary::recent_from, and from then on; NaN if there are
  /// none.
  float earlier_share = kNoTime, recent_share = kNoTime;
  Trend trend = Trend::unknown;
  std::vector<LeaderList> lists;  ///< none is empty, and the first is of its own members
};

struct FieldSummary {
  std::string member_type;
  std::vector<std::pair<std::string, Index>> nodes;  ///< of each type
  std::optional<int> recent_from;                    ///< absent unless the members are of several years
  TopicSummary whole;                                ///< with the id "all"
  std::vector<TopicSummary> topics;                  ///< as in Topics::all
};

FieldSummary summarise_field(const ModelIndex& index, int threads);

}  // namespace carl
