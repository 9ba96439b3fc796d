#include "core/api/arguments.h"

#include <fmt/format.h>

#include "core/io/text_file.h"
#include "core/io/times.h"
#include "core/text/json.h"
#include "kernels/thread_pool.h"

namespace carl {

double time_given(std::string_view name, const std::string& text) {
  if (const std::optional<double> time = parse_time(text)) return *time;
  throw InputError(fmt::format("{} must be a year or a date as YYYY-MM-DD, not '{:.40}'", name, text));
}

Index within(std::string_view flag, Index value, Index min, Index max) {
  if (value >= min && value <= max) return value;
  throw InputError(value < min ? fmt::format("{} must be at least {}, not {}", flag, min, value)
                               : fmt::format("{} must be at most {}, not {}", flag, max, value));
}

Processors::Processors(const Hardware& hardware)
    : device(device_named(hardware.device)),
      threads(within("--threads", hardware.threads, 0, kMostThreads) > 0 ? hardware.threads
                                                                         : available_threads()) {}

int thread_count(const Hardware& hardware) {
  return Processors(hardware).threads;
}

void work_alone_on_this_thread() {
  do_without_helpers();
}

Call::Call(Reporter* reporter)
    : reporter_(reporter != nullptr ? reporter : &notes_), interruptible_([this] { reporter_->poll(); }) {}

MemoryFiles memory_files(const std::map<std::string, std::string_view>& bytes, const Frames& frames) {
  MemoryFiles files(bytes.begin(), bytes.end());
  for (const auto& [name, frame] : frames) {
    if (!frame) throw InputError(fmt::format("the frame {} is null", name));
    files[name] = frame.get();
  }
  return files;
}

ConfigSources sources_of(const Dataset& data) {
  ConfigSources sources{data.config, "", data.settings, memory_files(data.in_memory, data.frames)};
  if (!data.edges.empty())
    sources.assignments.push_back(
        fmt::format("data.edges.{}.file={}", kPlainRelation, json_text(data.edges)));
  return sources;
}

bool sets_key(const Dataset& data, std::string_view key) {
  return std::ranges::any_of(data.settings,
                             [&](const std::string& one) { return fold(one).starts_with(key); });
}

std::vector<GivenNode> given_nodes_of(const Engine::Records& records) {
  std::vector<GivenNode> given;
  given.reserve(records.nodes.size());
  for (const auto& [type, id, name, text, time, edges] : records.nodes)
    given.push_back({type, id, name, text, time ? round_down(*time) : kNoTime, edges});
  return given;
}

Config::Data data_of_records(const Dataset& data, const Model& model, Reporter& reporter) {
  for (const std::string& setting : data.settings) {
    if (!fold(setting).starts_with("data."))
      throw InputError(fmt::format("--set {}: only the keys of `data` apply to a trained model", setting));
  }
  const ConfigSources sources = sources_of(data);
  // To make a config takes longer than many a query.
  Config::Data result = data.config.empty() && sources.assignments.empty()
                            ? Config::Data{.encoding = "utf-8", .in_memory = sources.in_memory}
                            : load_config(sources).data;
  if (!data.papers.empty()) result.papers.assign(data.papers.begin(), data.papers.end());

  if (result.missing == MissingMarks::unstated) result.missing = model.config.data.missing;
  if (!sets_key(data, "data.exact_names")) result.exact_names |= model.config.data.exact_names;
  if (!data.config.empty() || !result.nodes.empty() || !result.edges.empty()) return result;
  if (!sets_key(data, "data.columns="))
    result.columns.insert(model.config.data.columns.begin(), model.config.data.columns.end());
  // A model of format 3 or earlier has only the path of its aliases.
  const std::filesystem::path& aliases = model.config.data.aliases;
  if (sets_key(data, "data.aliases") || aliases.empty() || !model.aliases.empty() || model.records)
    return result;
  if (std::filesystem::exists(aliases)) {
    result.aliases = aliases;
  } else {
    reporter.warn(
        fmt::format("the model was trained with the aliases in {}, which is not there now; give them with "
                    "--set data.aliases=FILE",
                    aliases.string()));
  }
  return result;
}

}  // namespace carl
