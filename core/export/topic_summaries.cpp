#include "core/export/topic_summaries.h"

#include <numeric>

#include "core/network/node_records.h"
#include "core/ranking/top_k.h"
#include "core/text/strings.h"
#include "core/topics/labels.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kLeaders = 10;

/// How many times each number was given.
using Tallies = tsl::robin_map<std::int32_t, Index>;

class Summariser {
 public:
  explicit Summariser(const ModelIndex& index)
      : index_(index),
        model_(index.model()),
        arcs_(index.arcs()),
        type_(index.topics().type),
        addresses_(index.addresses()) {
    for (const ArcId arc : arcs_.leaving(type_)) {
      if (is_reversed(arc) && arcs_[arc].to == type_ && model_.is_citation(relation_of(arc)) &&
          arcs_[arc].most_links > 0)
        cited_by_ = arc;
    }
  }

  [[nodiscard]] TopicSummary of(std::span<const Row> members) const {
    TopicSummary summary{.members = std::ssize(members)};
    for (const Row row : members) {
      if (const auto year = index_.histories()[model_.types.node(type_, row)].last_year();
          year && index_.is_document(type_))
        ++summary.by_year[*year];
    }
    summary.lists.push_back(key_members(members));
    for (TypeId type = 0; type < model_.types.size(); ++type) {
      if (type != type_) summary.lists.push_back(neighbours(members, type));
    }
    if (!addresses_.institutions().empty() && model_.types.name(type_) == kPaperType)
      summary.lists.insert(summary.lists.end() - (model_.outside ? 1 : 0), institutions(members));
    std::erase_if(summary.lists, [](const LeaderList& list) { return list.leaders.empty(); });
    return summary;
  }

 private:
  [[nodiscard]] Leader leader_of(TypeId type, Row row, Index count) const {
    const NodeId node = model_.types.node(type, row);
    Description description = index_.describe(node);
    const std::optional<int> year = std::exchange(description.year, {});
    description.citations.reset();
    if (type == model_.outside) description.doi.clear();  // its name has that
    return {model_.types.name(type) + ':' + id_of(model_, node), name_of(model_, node), year,
            description.text(), count};
  }

  [[nodiscard]] LeaderList key_members(std::span<const Row> members) const {
    const auto count_of = [&](Row row) {
      return cited_by_ ? std::ssize(arcs_[*cited_by_].links[row])
                       : index_.histories()[model_.types.node(type_, row)].links;
    };
    TopK best(kLeaders);
    for (const Row row : members) best.offer(row, count_of(row));
    LeaderList list{model_.types.name(type_), std::string(cited_by_ ? kLocalCitations : "links")};
    for (const ScoredRow& found : std::move(best).take())
      list.leaders.push_back(leader_of(type_, found.row, count_of(found.row)));
    return list;
  }

  /// An outside work counts for less, the more of its citations come from elsewhere. Otherwise a manual of
  /// statistics would lead every topic.
  [[nodiscard]] LeaderList neighbours(std::span<const Row> members, TypeId type) const {
    Tallies tallies;
    for (const Row row : members) {
      for (const Row other : arcs_.neighbours(type_, row, type)) ++tallies[other];
    }
    const bool is_outside = type == model_.outside;
    TopK best(kLeaders);
    for (const auto& [number, count] : tallies) {
      const Row row{number};
      const double own_share =
          is_outside ? static_cast<double>(count) / index_.histories()[model_.types.node(type, row)].links
                     : 1;
      best.offer(row, static_cast<float>(count * own_share));
    }
    LeaderList list{model_.types.name(type),
                    (is_outside ? "citing " : "") + plural_of(model_.types.name(type_)), is_outside};
    for (const ScoredRow& found : std::move(best).take())
      list.leaders.push_back(leader_of(type, found.row, tallies.at(found.row)));
    std::ranges::stable_sort(list.leaders, std::greater{}, &Leader::count);
    return list;
  }

  [[nodiscard]] LeaderList institutions(std::span<const Row> papers) const {
    Tallies tallies;
    for (const Row paper : papers) {
      for (const int institution : addresses_.institutions_of(paper)) ++tallies[institution];
    }
    TopK best(kLeaders);
    for (const auto& [number, count] : tallies) best.offer(Row{number}, count);
    LeaderList list{"institution", "papers"};
    for (const ScoredRow& found : std::move(best).take())
      list.leaders.push_back({.name = addresses_.institutions()[found.row], .count = tallies.at(found.row)});
    return list;
  }

  const ModelIndex& index_;
  const Model& model_;
  const Arcs& arcs_;
  TypeId type_;
  const Addresses& addresses_;
  std::optional<ArcId> cited_by_;
};

/// The members before a year, and those from it on.
std::pair<double, double> split_at(const std::map<int, Index>& by_year, int first_recent) {
  std::pair<double, double> counts;
  for (const auto& [year, count] : by_year) {
    auto& period = year < first_recent ? counts.first : counts.second;
    period += count;
  }
  return counts;
}

/// The last years that together have a quarter of the members, but never all years.
std::optional<int> first_recent_year(const std::map<int, Index>& by_year) {
  if (by_year.size() < 2) return {};
  auto first = std::prev(by_year.end());
  for (; first != std::next(by_year.begin()); --first) {
    const auto [earlier, recent] = split_at(by_year, first->first);
    if (3 * recent >= earlier) break;
  }
  return first->first;
}

/// A change counts if it is a fifth of the share, and two standard errors.
void set_trend(const TopicSummary& whole, int first_recent, TopicSummary& topic) {
  const auto [all_earlier, all_recent] = split_at(whole.by_year, first_recent);
  const auto [earlier, recent] = split_at(topic.by_year, first_recent);
  topic.earlier_share = static_cast<float>(earlier / all_earlier);
  topic.recent_share = static_cast<float>(recent / all_recent);
  const double share = (earlier + recent) / (all_earlier + all_recent);
  const double error = std::sqrt(share * (1 - share) * (1 / all_earlier + 1 / all_recent));
  const double change = topic.recent_share - topic.earlier_share;
  const bool is_steady = std::abs(change) <= std::max(2 * error, share / 5);
  const Trend direction = change > 0 ? Trend::rising : Trend::falling;
  topic.trend = is_steady ? Trend::steady : direction;
}

}  // namespace

FieldSummary summarise_field(const ModelIndex& index, int threads) {
  const Model& model = index.model();
  const Topics& topics = index.topics();
  std::vector<std::vector<Row>> members(topics.all.size());
  std::vector<Row> all;
  for (const TopicId subtopic : topics.subtopic_of) {
    const Row row = all.emplace_back(static_cast<Row>(all.size()));
    if (subtopic == kNoTopic) continue;
    members[subtopic].push_back(row);
    members[topics.broad(subtopic)].push_back(row);
  }
  const Summariser summariser(index);
  FieldSummary field{.member_type = model.types.name(topics.type), .whole = summariser.of(all)};
  field.whole.id = "all";
  field.recent_from = first_recent_year(field.whole.by_year);
  for (TypeId type = 0; type < model.types.size(); ++type)
    field.nodes.emplace_back(model.types.name(type), model.types.count(type));

  const std::vector<Label> labels = labels_of(model, topics);
  field.topics.resize(topics.all.size());
  parallel_for(std::ssize(members), 1, threads, [&](Index place, Index) {
    const auto topic = static_cast<TopicId>(place);
    TopicSummary& summary = field.topics[topic] = summariser.of(members[topic]);
    summary.id = topics.id(topic);
    if (topics.broad(topic) != topic) summary.parent = topics.id(topics.broad(topic));
    summary.label = label_text(labels[topic]);
    summary.colour = colour_of(topics, topic);
    if (field.recent_from) set_trend(field.whole, *field.recent_from, summary);
  });
  return field;
}

}  // namespace carl
