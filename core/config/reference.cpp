#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/config/keys.h"

namespace carl {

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
