#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>
#include <utility>

#include "core/config/keys.h"
#include "core/config/yaml_file.h"
#include "core/io/text_file.h"

namespace carl {
namespace config {
namespace {

int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1] ? 1 : 0)}));
    }
  }
  return row.back();
}

/// Also finds a key whose section was forgotten or mistaken.
std::string nearest_key(std::string_view typed) {
  const auto last_part = [](std::string_view name) { return name.substr(name.find('.') + 1); };
  std::vector<std::string> names{"preset", "output"};
  for (const Key& key : keys()) {
    names.push_back(key.name.substr(0, key.name.find('.')));
    names.push_back(key.name);
  }
  return std::ranges::min(names, {}, [&](const std::string& name) {
    return std::min(2 * edit_distance(typed, name), 2 * edit_distance(last_part(typed), last_part(name)) + 1);
  });
}

std::string one_line(const YAML::Node& node) {
  YAML::Emitter out;
  out.SetSeqFormat(YAML::Flow);
  out.SetMapFormat(YAML::Flow);
  out << node;
  return out.c_str();
}

/// Walks a YAML map, in which sections and dotted names mix freely.
class Applier {
 public:
  Applier(Config& config, const Path& file) : config_(&config), file_(file) {}

  void section(const YAML::Node& map, const std::string& prefix) {
    for (const auto& entry : map) {
      const std::string name = prefix + plain(entry.first.Scalar());
      try {
        if (set(name, entry.second)) continue;
      } catch (const InputError& error) {
        if (file_.empty()) throw;
        throw error_at(file_, entry.first.Mark().line + 1, error.what());
      }
      section(entry.second, name + '.');
    }
  }

 private:
  /// False for a section.
  bool set(const std::string& name, const YAML::Node& value) {
    if (std::ranges::any_of(keys(), [&](const Key& key) { return key.name.starts_with(name + '.'); })) {
      if (!value.IsMap() && !value.IsNull())
        throw InputError(fmt::format("'{}' is a section, and must hold keys", name));
      return false;
    }
    if (!seen_.insert(name).second) throw InputError(fmt::format("'{}' is given twice", name));
    constexpr std::string_view kFeatures = "data.features.";
    const auto key = std::ranges::find(keys(), name, &Key::name);
    if (key != keys().end()) {
      check(key->read(*config_, value, file_.parent_path()), name, key->wanted, value);
    } else if (name == "output" || name.starts_with(kFeatures)) {
      const auto path = File::read(value, file_.parent_path());
      check(path.has_value(), name, File::wanted(), value);
      (name == "output" ? config_->output : config_->data.features[name.substr(kFeatures.size())]) = *path;
    } else if (name == "preset") {  // already applied, beneath all other keys
      check(std::ranges::count(presets(), plain(value.Scalar()), &Preset::name) > 0, name,
            preset_choice().wanted(), value);
    } else {
      throw InputError(
          fmt::format("unknown key '{:.80}'; did you mean '{}'?", name, nearest_key(name.substr(0, 80))));
    }
    return true;
  }

  static void check(bool ok, const std::string& name, const std::string& wanted, const YAML::Node& value) {
    if (!ok)
      throw InputError(
          fmt::format("{} must be {}, not {:.80}", name, wanted, value.IsNull() ? "empty" : one_line(value)));
  }

  Config* config_;
  Path file_;
  std::set<std::string> seen_;
};

/// One `key=value` as a map.
YAML::Node parse_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("--set needs key=value, not '{}'", text));
  const std::string value(trim(text.substr(equals + 1)));
  YAML::Node map;
  try {
    // A bare value is taken as it stands, so that a path may hold any character.
    map[plain(text.substr(0, equals))] =
        value.find_first_of("[{'\"") == 0 ? YAML::Load(value) : YAML::Node(value);
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("--set {}: {}", text, error.msg));
  }
  return map;
}

void check_combinations(const Config& config) {
  if (config.model.objective == Objective::line && config.model.dim % 2 != 0) {
    throw InputError("model.dim must be even for the objective line, which gives half of it to each order");
  }
  if (config.data.since && config.data.before && *config.data.since >= *config.data.before) {
    throw InputError("data.since must be earlier than data.before");
  }
  if (!config.encodes() && !config.data.features.empty()) {
    throw InputError(
        "data.features needs model.objective se-hsg or hsg-sr; the other objectives have no encoder");
  }
  if (!config.words.file.empty() && (!config.encodes() || config.text.encoder == TextEncoder::none)) {
    throw InputError("words.file is set, but model.objective or text.encoder uses no text");
  }
}

}  // namespace

Choice preset_choice() {
  Choice choice;
  for (const Preset& preset : presets()) choice.names.push_back(preset.name);
  return choice;
}

void apply(Config& config, const YAML::Node& map, const Path& file) {
  Applier(config, file).section(map, "");
}

Config from_preset(const std::string& name) {
  const auto preset = std::ranges::find(presets(), plain(name), &Preset::name);
  if (preset == presets().end())
    throw InputError(fmt::format("the preset must be {}, not '{}'", preset_choice().wanted(), name));
  Config config;
  config.preset = preset->name;
  for (const Key& key : keys()) key.read(config, YAML::Load(key.base), {});
  apply(config, YAML::Load(preset->settings), {});
  return config;
}

std::string value_text(const Key& key, const Config& config) {
  return one_line(key.write(config));
}

}  // namespace config

Config load_config(const ConfigSources& sources) {
  std::vector<std::pair<YAML::Node, config::Path>> layers;
  if (!sources.file.empty()) layers.emplace_back(config::read_yaml_map(sources.file), sources.file);
  for (const std::string& text : sources.assignments) layers.emplace_back(config::parse_assignment(text), "");

  // A bad preset in a layer is reported below, with its line.
  std::string preset = "default";
  for (const auto& [map, file] : layers) {
    for (const auto& entry : map) {
      if (config::plain(entry.first.Scalar()) == "preset" && config::preset_choice().read(entry.second, {}))
        preset = entry.second.Scalar();
    }
  }
  Config result = config::from_preset(sources.preset.empty() ? preset : sources.preset);
  for (const auto& [map, file] : layers) config::apply(result, map, file);
  config::check_combinations(result);
  return result;
}

std::string to_yaml(const Config& settings) {
  std::string text = fmt::format("preset: {}\n", settings.preset);
  std::string section;
  for (const config::Key& key : config::keys()) {
    const std::size_t dot = key.name.find('.');
    if (std::exchange(section, key.name.substr(0, dot)) != key.name.substr(0, dot)) text += section + ":\n";
    text += fmt::format("  {}: {}\n", key.name.substr(dot + 1), config::value_text(key, settings));
  }
  return text;
}

}  // namespace carl
