#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace carl {
class TextFile;
}

namespace carl::config {

/// The documents of a text. Throws YAML::Exception, before building any, if they are nested too deeply or
/// would be too large with their aliases written out.
std::vector<YAML::Node> load_yaml(const std::string& text);

/// The one map that a file holds. Throws InputError, with the line, for anything else.
YAML::Node read_yaml_map(const std::filesystem::path& file);
YAML::Node read_yaml_map(TextFile& file);

}  // namespace carl::config
