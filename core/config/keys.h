#pragma once

#include <functional>

#include "core/config/config.h"
#include "core/config/values.h"

namespace carl::config {

struct Key {
  std::string name;
  std::string base;    ///< its value, as YAML, where no preset sets it
  std::string wanted;  ///< its range, in words
  std::string help;
  /// False if the value is not as wanted.
  std::function<bool(Config&, const YAML::Node&, const Path& folder)> read;
  std::function<YAML::Node(const Config&)> write;
};

/// A section, such as data.nodes, whose entries the user names. Each entry has the same keys.
struct OpenSection {
  std::string name;
  std::string placeholder;  ///< stands for an entry in the reference
  std::size_t limit;        ///< of entries
  std::function<std::vector<std::string>(const Config&)> entries;
  /// To read one of them makes the entry.
  std::function<std::vector<Key>(const std::string& entry)> keys;
};

struct Preset {
  std::string name;
  std::string help;
  std::string settings;  ///< YAML, over the base values
};

const std::vector<Key>& keys();
const std::vector<OpenSection>& open_sections();
const std::vector<Preset>& presets();
Choice preset_choice();

/// The base values, then a preset's. Throws InputError for an unknown preset.
Config from_preset(const std::string& name);
/// Sets every key of a YAML map. `file` is for messages and relative paths.
void apply(Config& config, const YAML::Node& map, const Path& file);
/// A key's value on one line.
std::string value_text(const Key& key, const Config& config);

}  // namespace carl::config
