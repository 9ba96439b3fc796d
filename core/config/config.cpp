#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/config/checks.h"
#include "core/config/keys.h"
#include "core/config/yaml_file.h"
#include "core/io/text_file.h"

namespace carl {
namespace config {
namespace {

/// Also finds a key whose section was forgotten or mistaken.
std::string nearest_key(std::string_view typed, const std::vector<Key>& candidates) {
  const auto last_part = [](std::string_view name) { return name.substr(name.find('.') + 1); };
  std::vector<std::string> names{"preset", "output"};
  for (const Key& key : candidates) {
    names.push_back(key.name.substr(0, key.name.find('.')));
    names.push_back(key.name);
  }
  for (const OpenSection& open : open_sections()) names.push_back(open.name);
  return std::ranges::min(names, {}, [&](const std::string& name) {
    return std::min(2 * edit_distance(typed, name), 2 * edit_distance(last_part(typed), last_part(name)) + 1);
  });
}

/// Walks a YAML map, in which sections and dotted names mix freely.
class Applier {
 public:
  Applier(Config& config, const Path& file) : config_(&config), file_(file) {}

  void section(const YAML::Node& map, const std::string& prefix) {
    for (const auto& entry : map) {
      const std::string name = prefix + std::string(trim(entry.first.Scalar()));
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
  /// The keys of the entry that a name such as data.nodes.film.file lies in. The entry keeps its spelling.
  [[nodiscard]] std::vector<Key> keys_of_entry(const std::string& spelt) const {
    for (const OpenSection& open : open_sections()) {
      if (!plain(spelt).starts_with(open.name + '.')) continue;
      const std::string rest = spelt.substr(open.name.size() + 1);
      const YAML::Node given(rest.substr(0, rest.find('.')));
      const auto entry = TypeName::read(given, {});
      check(entry.has_value(), "each key of " + open.name, TypeName::wanted(), YAML::Node(rest));
      const std::vector<std::string> entries = open.entries(*config_);
      if (entries.size() >= open.limit && !std::ranges::binary_search(entries, *entry, NameOrder()))
        throw InputError(fmt::format("{} may have {} entries at most", open.name, open.limit));
      return open.keys(*entry);
    }
    return {};
  }

  /// False for a section.
  bool set(const std::string& spelt, const YAML::Node& value) {
    const std::string name = plain(spelt);
    const std::vector<Key> of_entry = keys_of_entry(spelt);
    const std::vector<Key>& candidates = of_entry.empty() ? keys() : of_entry;
    if (std::ranges::count(open_sections(), name, &OpenSection::name) > 0 ||
        std::ranges::any_of(candidates,
                            [&](const Key& key) { return plain(key.name).starts_with(name + '.'); })) {
      if (!value.IsMap() && !value.IsNull())
        throw InputError(fmt::format("'{}' is a section, and must hold keys", name));
      return false;
    }
    if (!seen_.insert(name).second) throw InputError(fmt::format("'{}' is given twice", name));
    constexpr std::string_view kFeatures = "data.features.";
    constexpr std::string_view kColumns = "data.columns.";
    const auto key = std::ranges::find(candidates, name, [](const Key& each) { return plain(each.name); });
    if (key != candidates.end()) {
      check(key->read(*config_, value, file_.parent_path()), name, key->wanted, value);
    } else if (name == "output" || name.starts_with(kFeatures)) {
      const auto path = File::read(value, file_.parent_path());
      check(path.has_value(), name, File::wanted(), value);
      if (name == "output") {
        config_->output = *path;
      } else {
        config_->data.features[name.substr(kFeatures.size())] = *path;
      }
    } else if (name.starts_with(kColumns)) {
      const auto column = Text::read(value, {});
      check(column.has_value(), name, Text::wanted(), value);
      config_->data.columns[name.substr(kColumns.size())] = *column;
    } else if (name == "preset") {  // already applied, beneath all other keys
      check(std::ranges::count(presets(), plain(value.Scalar()), &Preset::name) > 0, name,
            preset_choice().wanted(), value);
    } else {
      throw InputError(fmt::format("unknown key '{:.80}'; did you mean '{}'?", name,
                                   nearest_key(name.substr(0, 80), candidates)));
    }
    return true;
  }

  static void check(bool ok, const std::string& name, const std::string& wanted, const YAML::Node& value) {
    if (!ok)
      throw InputError(fmt::format("{} must be {}, not {:.80}", name, wanted,
                                   value.IsNull() ? "empty" : inline_yaml(value)));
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
    map[text.substr(0, equals)] =
        value.find_first_of("[{'\"") == 0 ? load_yaml(value).front() : YAML::Node(value);
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("--set {:.200}: {}", text, error.msg));
  }
  return map;
}

/// A map, and the file that it came from, if any.
using Layer = std::pair<YAML::Node, Path>;

std::vector<Layer> layers_of(const ConfigSources& sources) {
  std::vector<Layer> layers;
  if (!sources.file.empty()) layers.emplace_back(read_yaml_map(sources.file), sources.file);
  for (const std::string& text : sources.assignments) layers.emplace_back(parse_assignment(text), "");
  return layers;
}

/// The chosen one, or else the last that a layer names. A bad one there is reported later, with its line.
std::string preset_of(const std::vector<Layer>& layers, const std::string& chosen,
                      std::string preset = "default") {
  for (const auto& [map, file] : layers) {
    for (const auto& entry : map) {
      if (plain(entry.first.Scalar()) == "preset" && preset_choice().read(entry.second, {}))
        preset = entry.second.Scalar();
    }
  }
  return chosen.empty() ? preset : chosen;
}

Config combine(const std::vector<Layer>& layers, Config result) {
  for (const auto& [map, file] : layers) apply(result, map, file);
  check_combinations(result);
  return result;
}

bool may_change_later(const std::string& key) {
  return key.starts_with("data.") ||
         (key.starts_with("train.") && key != "train.stop" && key != "train.patience" &&
          key != "train.epochs" && key != "train.effort");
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

}  // namespace config

TextFile Config::Data::open(const Path& file) const {
  if (const auto held = in_memory.find(file); held != in_memory.end())
    return TextFile::of(file, held->second);
  return TextFile(file, Encoding{encoding});
}

Config load_config(const ConfigSources& sources) {
  const std::vector<config::Layer> layers = config::layers_of(sources);
  Config result = config::combine(layers, config::from_preset(config::preset_of(layers, sources.preset)));
  result.data.in_memory = sources.in_memory;
  return result;
}

Config load_config_over(const Config& model, const ConfigSources& sources) {
  const auto refuse = [](std::string_view name, const std::string& held, const std::string& given) {
    throw InputError(fmt::format(
        "the model's {} is {:.80}, which --from cannot change to {:.80}; for that, train from the start",
        name, held, given));
  };
  const std::vector<config::Layer> layers = config::layers_of(sources);
  const Config preset = config::from_preset(config::preset_of(layers, sources.preset, model.preset));
  if (preset.preset != model.preset) refuse("preset", model.preset, preset.preset);
  Config result = model;
  result.data = preset.data;
  result.output.clear();
  // The file may be that of the first training, whose cap on steps is no wish for this one.
  const auto flags = layers.begin() + (sources.file.empty() ? 0 : 1);
  if (flags != layers.begin()) config::apply(result, layers.front().first, layers.front().second);
  if (result.train.max_steps == model.train.max_steps) result.train.max_steps.reset();
  result = config::combine({flags, layers.end()}, std::move(result));
  for (const config::Key& key : config::keys()) {
    if (key.name == "train.max_steps") continue;
    const std::string held = config::value_text(key, model);
    const std::string given = config::value_text(key, result);
    if (given == "auto") {
      key.read(result, key.write(model), {});
    } else if (given != held && !config::may_change_later(key.name)) {
      refuse(key.name, held, given);
    }
  }
  return result;
}

void set_key(Config& config, const std::string& name, const std::string& value) {
  config::apply(config, config::parse_assignment(name + '=' + value), {});
}

Config parse_config(std::string_view yaml) {
  TextFile file("config", yaml);
  const std::vector<config::Layer> layers{{config::read_yaml_map(file), file.path()}};
  return config::combine(layers, config::from_preset(config::preset_of(layers, "")));
}

}  // namespace carl
