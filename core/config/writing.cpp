// A config as text: for a model to keep, and for the reference page.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/config/keys.h"

namespace carl {
namespace config {
namespace {

/// The lines of the open sections within `section` that have entries.
std::string open_sections_text(const std::string& section, const Config& config) {
  std::string text;
  for (const OpenSection& open : open_sections()) {
    const std::vector<std::string> entries = open.entries(config);
    if (entries.empty() || !open.name.starts_with(section + '.')) continue;
    text += fmt::format("  {}:\n", open.name.substr(section.size() + 1));
    for (const std::string& entry : entries) {
      YAML::Node values;
      for (const Key& key : open.keys(entry))
        values[key.name.substr(key.name.rfind('.') + 1)] = key.write(config);
      text += fmt::format("    {}: {}\n", inline_yaml(YAML::Node(entry)), inline_yaml(values));
    }
  }
  return text;
}

}  // namespace

std::string value_text(const Key& key, const Config& config) {
  return inline_yaml(key.write(config));
}

}  // namespace config

std::string to_yaml(const Config& settings) {
  std::string text = fmt::format("preset: {}\n", settings.preset);
  std::string section;
  for (const config::Key& key : config::keys()) {
    const std::size_t dot = key.name.find('.');
    if (std::exchange(section, key.name.substr(0, dot)) != key.name.substr(0, dot))
      text += section + ":\n" + config::open_sections_text(section, settings);
    text += fmt::format("  {}: {}\n", key.name.substr(dot + 1), config::value_text(key, settings));
  }
  return text;
}

std::string config_reference() {
  using config::Key;
  const Config standard = config::from_preset("default");
  const Config paper = config::from_preset("paper");

  std::string text = "| key | default | preset `paper` | values | meaning |\n|---|---|---|---|---|\n";
  for (const Key& key : config::keys()) {
    const std::string value = value_text(key, standard);
    const std::string papers = value_text(key, paper);
    text += fmt::format("| `{}` | `{}` | {} | {} | {} |\n", key.name, value,
                        papers == value ? "" : '`' + papers + '`', key.wanted, key.help);
  }

  text += "\n| key of a table | values | meaning |\n|---|---|---|\n";
  for (const config::OpenSection& open : config::open_sections()) {
    for (const Key& key : open.keys(open.placeholder))
      text += fmt::format("| `{}` | {} | {} |\n", key.name, key.wanted, key.help);
  }

  text += "\n| preset | meaning | settings |\n|---|---|---|\n";
  for (const config::Preset& preset : config::presets()) {
    const Config settings = config::from_preset(preset.name);
    const bool like_default = settings.model.loss == standard.model.loss;
    std::vector<std::string> changes;
    for (const Key& key : config::keys()) {
      const std::string value = value_text(key, settings);
      if (value != value_text(key, like_default ? standard : paper))
        changes.push_back(fmt::format("`{}={}`", key.name, value));
    }
    text += fmt::format("| `{}` | {} | {} |\n", preset.name, preset.help,
                        changes.empty() ? "as above"
                                        : fmt::format("`{}` with {}", like_default ? "default" : "paper",
                                                      fmt::join(changes, ", ")));
  }
  return text;
}

}  // namespace carl
