#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>

namespace carl::config {

/// The one map that a file holds. Throws InputError, with the line, for anything else.
YAML::Node read_yaml_map(const std::filesystem::path& file);

}  // namespace carl::config
