// The topics, the map, and files for other programs.
#include <fmt/format.h>

#include "core/api/state.h"
#include "core/export/bibliography.h"
#include "core/export/record_tables.h"
#include "core/export/staged_files.h"
#include "core/export/topic_report.h"
#include "core/export/topic_tables.h"
#include "core/export/vector_files.h"
#include "core/io/frame_files.h"
#include "core/map/map_page.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

constexpr std::array kTopicTables{"topics.csv", "years.csv", "leaders.csv", "members.csv"};

/// In the model's order, and each once.
std::vector<TypeId> find_types(const Model& model, const std::vector<std::string>& names) {
  const NodeTypes& types = model.types;
  std::vector<bool> wanted(types.size(), names.empty());
  if (model.outside) wanted[*model.outside] = false;  // they may far outnumber the rest
  for (const std::string& name : names) wanted[types.find(name)] = true;
  std::vector<TypeId> found;
  for (TypeId type = 0; type < types.size(); ++type) {
    if (wanted[type]) found.push_back(type);
  }
  return found;
}

}  // namespace

std::string spreadsheet_cell(std::string_view text) {
  return safe_csv_cell(text);
}

void remove_unfinished_files() {
  ScratchFolder::remove_all();
}

TopicReport Engine::topics(Reporter* reporter) const {
  const Call call(reporter);
  const ModelIndex& index = *state_->index;
  const FieldSummary field = summarise_field(index, state_->processors.threads);
  return {table_of_topics(field), table_of_years(field), table_of_leaders(field),
          topic_page(field, state_->source.title)};
}

Frame Engine::topic_members(Reporter* reporter) const {
  const Call call(reporter);
  return table_of_members(*state_->index);
}

std::string Engine::bibliography(const std::vector<std::string>& nodes, const std::string& format) const {
  const Call call(nullptr);
  std::vector<NodeId> found;
  state_->side_by_side(call, [&](Session& session) { found = session.searcher().queries().find(nodes); });
  return bibliography_of(*state_->index, found, format);
}

MapPage Engine::map(const MapOptions& options, Reporter* reporter) const {
  const Call call(reporter);
  const Model& model = state_->model;
  const MapSettings settings{within("--max-points", options.max_points, 1, MapOptions::kMostPoints),
                             within("--seed", options.seed, 0)};
  const auto [device, threads] = state_->processors;
  WarningsOnly warnings(call.reporter());
  const auto backend =
      open_device(device, {.threads = threads, .half_precision = false},
                  {{Operation::multiply, Operation::join_rows}, model.vectors.cols()}, warnings);
  const Map map = make_map({*backend, threads, call.reporter()}, model, state_->index->topics(),
                           find_types(model, options.types), settings);

  MapPage page{.json = map_data(model, map, state_->source.title), .summary = remarks_on(model, map)};
  page.html = map_page(page.json);
  const TopicId topics = map.topics.broad_count();
  page.clusters.assign(map.labels.begin(), map.labels.begin() + topics);
  if (std::ranges::count(map.subtopics, kNoTopic) > 0) page.clusters.push_back({"no topic"});
  page.summary.insert(page.summary.begin(), describe_points(model, map));
  for (std::size_t point = 0; point < map.nodes.size(); ++point) {
    const NodeId node = map.nodes[point];
    page.points.push_back(
        {model.types.name(model.types.type_of(node)), id_of(model, node), name_of(model, node),
         map.positions[point].x, map.positions[point].y,
         map.subtopics[point] == kNoTopic ? topics : map.topics.broad(map.subtopics[point])});
  }
  return page;
}

void Engine::write(const Exports& exports, Reporter* reporter) const {
  const Call call(reporter);
  if (exports.word2vec.empty() && exports.projector.empty() && exports.map.empty() &&
      exports.tables.empty() && exports.topics.empty())
    throw InputError("give at least one of --topics, --map, --tables, --word2vec, --projector");
  // A destination that cannot be written is refused before any work.
  StagedFiles files;
  const auto stage = [&](const fs::path& output, const fs::path& name = {}) {
    return output.empty() ? output : files.add(name.empty() ? output : output / name);
  };
  const fs::path word2vec = stage(exports.word2vec);
  const ProjectorFiles projector{stage(exports.projector, "vectors.tsv"),
                                 stage(exports.projector, "metadata.tsv"),
                                 stage(exports.projector, "projector_config.pbtxt")};
  const fs::path html = stage(exports.map);
  std::vector<std::pair<std::string_view, fs::path>> tables;
  for (const std::string_view name : kTableNames) {
    if (!exports.tables.empty())
      tables.emplace_back(name, stage(exports.tables, fmt::format("{}.csv", name)));
  }
  std::vector<fs::path> topic_files;
  topic_files.reserve(kTopicTables.size());
  for (const char* name : kTopicTables) topic_files.push_back(stage(exports.topics, name));
  const fs::path report_page = stage(exports.topics, "report.html");

  const Model& model = state_->model;
  const std::vector<TypeId> types = find_types(model, exports.options.types);
  Index count = 0;
  for (const TypeId type : types) count += model.types.count(type);
  const std::string vectors =
      fmt::format("{} of {} dimensions", counted(count, "vector"), model.vectors.cols());

  std::vector<std::string> summary;
  if (!word2vec.empty()) {
    write_word2vec(model, types, word2vec);
    summary.push_back(fmt::format("Wrote {}: {}", exports.word2vec, vectors));
  }
  if (!exports.projector.empty()) {
    write_projector(model, types, projector);
    summary.push_back(fmt::format("Wrote {}: {}", exports.projector, vectors));
  }
  RecordTables records(model);
  for (const auto& [name, path] : tables) {
    const Index rows = records.write(name, path);
    summary.push_back(
        fmt::format("Wrote {}: {}", (exports.tables / path.filename()).string(), counted(rows, "row")));
  }
  if (!report_page.empty()) {
    const TopicReport report = topics(reporter);
    write_file(report_page, {report.html});
    summary.push_back(fmt::format("Wrote {}: {}", (exports.topics / report_page.filename()).string(),
                                  counted(state_->index->topics().broad_count(), "topic")));
    const Frame members = topic_members(reporter);
    const std::array frames{&report.topics, &report.years, &report.leaders, &members};
    for (std::size_t i = 0; i < frames.size(); ++i) {
      write_csv(*frames[i], topic_files[i]);
      summary.push_back(fmt::format("Wrote {}: {}", (fs::path(exports.topics) / kTopicTables[i]).string(),
                                    counted(std::ssize(frames[i]->rows), "row")));
    }
  }
  if (!html.empty()) {
    const MapPage page = map(exports.options, reporter);
    write_file(html, {page.html});
    summary.push_back(fmt::format("Wrote {}: {}", exports.map, page.summary.front()));
    summary.insert(summary.end(), page.summary.begin() + 1, page.summary.end());
  }
  files.commit();
  for (const std::string& line : summary) call.reporter().note(line);
}

}  // namespace carl
