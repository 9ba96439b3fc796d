#include "core/api/arguments.h"

#include <fmt/format.h>

#include "core/io/text_file.h"
#include "core/read/read_network.h"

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
      threads(within("--threads", hardware.threads, 0, 1024) > 0 ? hardware.threads : available_threads()) {}

Call::Call(Reporter* reporter)
    : reporter_(reporter != nullptr ? reporter : &notes_), interruptible_([this] { reporter_->poll(); }) {
  prepare_for_forks();
}

ConfigSources sources_of(const Dataset& data) {
  return {data.config, "", data.settings, {data.in_memory.begin(), data.in_memory.end()}};
}

Config::Data data_of_records(const Dataset& data, const Model& model, Reporter& reporter) {
  for (const std::string& setting : data.settings) {
    if (!fold(setting).starts_with("data."))
      throw InputError(fmt::format("--set {}: only the keys of `data` apply to a trained model", setting));
  }
  const ConfigSources sources = sources_of(data);
  // To make a config takes longer than many a query.
  Config::Data result = data.config.empty() && data.settings.empty()
                            ? Config::Data{.encoding = "utf-8", .in_memory = sources.in_memory}
                            : load_config(sources).data;
  if (!data.papers.empty()) result.papers.assign(data.papers.begin(), data.papers.end());

  const auto is_set = [&](std::string_view key) {
    return std::ranges::any_of(data.settings,
                               [&](const std::string& one) { return fold(one).starts_with(key); });
  };
  if (!is_set("data.exact_names")) result.exact_names |= model.config.data.exact_names;
  if (!data.config.empty() || !result.nodes.empty() || !result.edges.empty()) return result;
  if (!is_set("data.columns")) result.columns = model.config.data.columns;
  if (!is_set("data.aliases")) result.aliases = data_for_new_papers(model, reporter).aliases;
  return result;
}

}  // namespace carl
