#include "tools/server/served_model.h"

#include <fmt/format.h>

#include "tools/server/bounds.h"
#include "tools/server/until_stopped.h"

namespace carl::server {
namespace {

Json json_of_cell(const Value& cell) {
  if (const auto* const text = std::get_if<std::string>(&cell.held)) return *text;
  if (const auto* const whole = std::get_if<std::int64_t>(&cell.held)) return *whole;
  if (const auto* const real = std::get_if<double>(&cell.held)) return *real;
  return {};
}

/// An object for each row.
Json json_of_table(const Frame& table) {
  return json_array(table.rows, [&](const Value& row) {
    Json object = Json::object();
    const auto& cells = std::get<Value::List>(row.held);
    for (std::size_t i = 0; i < cells.size(); ++i) object[table.columns[i]] = json_of_cell(cells[i]);
    return object;
  });
}

Json json_of_type(const Engine::Outline::Type& type) {
  return {{"name", type.name},           {"plural", type.plural},           {"count", type.count},
          {"linked_to", type.linked_to}, {"is_document", type.is_document}, {"has_text", type.has_text},
          {"is_hub", type.is_hub},       {"is_outside", type.is_outside}};
}

}  // namespace

ServedModel::ServedModel(std::shared_ptr<const Engine> engine, Reporter* reporter)
    : engine_(std::move(engine)),
      stamp_(fmt::format("{:x}", std::chrono::system_clock::now().time_since_epoch().count())) {
  engine_->prepare_to_search({}, "", reporter);
  engine_->prepare_to_embed({}, {}, reporter);
  const Engine::Outline outline = engine_->outline();
  outline_ = json_text({{"title", outline.title},
                        {"stamp", stamp_},
                        {"version", version()},
                        {"dimensions", engine_->dimensions()},
                        {"types", json_array(outline.types, json_of_type)},
                        {"main_type", outline.main_type},
                        {"has_institutions", outline.has_institutions},
                        {"most_results", kMostResults}});

  const TopicReport report = engine_->topics(reporter);
  const Json topics = json_of_table(report.topics);
  const Json years = json_of_table(report.years);
  topics_ = json_text({{"topics", topics}, {"years", years}});
  const auto add_topic = [&](const std::string& id, const Json& row) {
    topics_by_id_[id] = {{"topic", row}, {"years", Json::array()}, {"leaders", Json::array()}};
  };
  add_topic("all", nullptr);
  for (const Json& row : topics) add_topic(row["topic"], row);
  for (const Json& row : years) topics_by_id_.at(row["topic"])["years"].push_back(row);
  for (const Json& row : json_of_table(report.leaders))
    topics_by_id_.at(row["topic"])["leaders"].push_back(row);
}

Json ServedModel::topic(const std::string& id) const {
  const auto found = topics_by_id_.find(id);
  if (found == topics_by_id_.end()) throw InputError(fmt::format("the model has no topic '{:.40}'", id));
  return found->second;
}

const std::string* ServedModel::map() const {
  std::call_once(map_is_started_, [this] {
    std::packaged_task<std::string(std::stop_token)> lay_out([this](std::stop_token stop) {
      UntilStopped reporter(std::move(stop));
      return engine_->map({}, &reporter).json;
    });
    map_ = lay_out.get_future();
    mapper_ = std::jthread(std::move(lay_out));
  });
  const bool is_ready = map_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return is_ready ? &map_.get() : nullptr;
}

}  // namespace carl::server
