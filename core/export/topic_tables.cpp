#include "core/export/topic_tables.h"

#include "core/text/frame_text.h"

namespace carl {
namespace {

Value year_value(std::optional<int> year) {
  return year ? whole_value(*year) : Value();
}

Value share_value(double share) {
  constexpr double kSteps = 10'000;
  return real_value(static_cast<float>(std::round(share * kSteps) / kSteps));
}

void with_whole_and_topics(const FieldSummary& field, const std::function<void(const TopicSummary&)>& visit) {
  visit(field.whole);
  std::ranges::for_each(field.topics, visit);
}

}  // namespace

Frame table_of_topics(const FieldSummary& field) {
  Frame table{{"topic", "parent", "label", "colour", "members", "earlier_share", "recent_share",
               "recent_from", "trend"}};
  for (const TopicSummary& topic : field.topics) {
    table.rows.push_back({Value::List{
        text_value(topic.id), text_value(topic.parent), text_value(topic.label), text_value(topic.colour),
        whole_value(topic.members), share_value(topic.earlier_share), share_value(topic.recent_share),
        year_value(field.recent_from), text_value(kTrendNames[static_cast<int>(topic.trend)])}});
  }
  return table;
}

Frame table_of_years(const FieldSummary& field) {
  Frame table{{"topic", "year", "members", "share"}};
  with_whole_and_topics(field, [&](const TopicSummary& topic) {
    for (const auto& [year, count] : topic.by_year)
      table.rows.push_back(
          {Value::List{text_value(topic.id), whole_value(year), whole_value(count),
                       share_value(static_cast<double>(count) / field.whole.by_year.at(year))}});
  });
  return table;
}

Frame table_of_leaders(const FieldSummary& field) {
  Frame table{{"topic", "kind", "rank", "name", "node", "year", "count", "counted"}};
  with_whole_and_topics(field, [&](const TopicSummary& topic) {
    for (const LeaderList& list : topic.lists) {
      for (Index rank = 0; const Leader& leader : list.leaders)
        table.rows.push_back(
            {Value::List{text_value(topic.id), text_value(list.kind), whole_value(++rank),
                         text_value(leader.name), text_value(leader.node), year_value(leader.year),
                         whole_value(leader.count), text_value(list.counted)}});
    }
  });
  return table;
}

Frame table_of_members(const ModelIndex& index) {
  const Model& model = index.model();
  const Topics& topics = index.topics();
  const auto topic_value = [&](TopicId topic) {
    return topic == kNoTopic ? Value() : text_value(topics.id(topic));
  };
  Frame table{{"type", "id", "name", "year", "topic", "subtopic"}};
  for (NodeId node = model.types.first(topics.type); const TopicId subtopic : topics.subtopic_of) {
    table.rows.push_back(
        {Value::List{text_value(model.types.name(topics.type)), text_value(id_of(model, node)),
                     text_value(name_of(model, node)), year_value(index.histories()[node].last_year()),
                     topic_value(topics.broad(subtopic)), topic_value(subtopic)}});
    ++node;
  }
  return table;
}

}  // namespace carl
