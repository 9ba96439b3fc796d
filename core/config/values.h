// How each kind of config value is read from YAML and written back.
#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sampler/route.h"

namespace carl::config {

using Path = std::filesystem::path;

/// Lower case, with `-` and spaces as `_`: the form in which keys and choices are compared.
std::string plain(std::string_view name);

std::string inline_yaml(const YAML::Node& node);

/// Each `read` gives nothing for a value that is not of its kind, which `wanted` then describes. Relative
/// paths are taken from `base`.

struct Whole {
  Index min, max;
  [[nodiscard]] std::string wanted() const;
  [[nodiscard]] std::optional<Index> read(const YAML::Node& node, const Path& base) const;
  static YAML::Node write(Index value) { return YAML::Node(value); }
};

struct Real {
  double min, max;
  [[nodiscard]] std::string wanted() const;
  [[nodiscard]] std::optional<double> read(const YAML::Node& node, const Path& base) const;
  static YAML::Node write(double value);
};

struct Flag {
  static std::string wanted() { return "true or false"; }
  static std::optional<bool> read(const YAML::Node& node, const Path& base);
  static YAML::Node write(bool value) { return YAML::Node(value); }
};

/// The names of an enum's values, in their order.
struct Choice {
  std::vector<std::string> names;
  [[nodiscard]] std::string wanted() const;
  [[nodiscard]] std::optional<int> read(const YAML::Node& node, const Path& base) const;
  template <class Enum>
  [[nodiscard]] YAML::Node write(Enum value) const {
    return YAML::Node(names[static_cast<int>(value)]);
  }
};

struct Time {
  static std::string wanted() { return "a year, a date as YYYY-MM-DD, a UTC timestamp"; }
  static std::optional<double> read(const YAML::Node& node, const Path& base);
  static YAML::Node write(double years);
};

struct File {
  static std::string wanted() { return "a path"; }
  static std::optional<Path> read(const YAML::Node& node, const Path& base);
  static YAML::Node write(const Path& path);
};

struct Text {
  static std::string wanted() { return "a name"; }
  static std::optional<std::string> read(const YAML::Node& node, const Path& base);
  static YAML::Node write(const std::string& text) { return YAML::Node(text); }
};

/// A folder, if there is one at that path, and otherwise as it is written. Empty for none.
struct FolderOrName : Text {
  static std::string wanted() { return "a folder, or a name on the Hugging Face hub"; }
  static std::optional<std::string> read(const YAML::Node& node, const Path& base);
};

struct Name : Text {
  static std::string wanted() { return "a node type"; }
};

/// Empty for none.
struct ColumnName : Text {
  static std::string wanted() { return "a column's name"; }
  static std::optional<std::string> read(const YAML::Node& node, const Path& base);
};

/// With its spaces. Empty for none.
struct ExactText : Text {
  static std::string wanted() { return "a text"; }
  static std::optional<std::string> read(const YAML::Node& node, const Path& /*base*/) {
    return node.IsScalar() ? std::optional(node.Scalar()) : std::nullopt;
  }
};

/// Of a type or a relation, and so part of a file's name.
struct TypeName : Text {
  static std::string wanted() { return "a name of up to 64 letters, digits and _"; }
  static std::optional<std::string> read(const YAML::Node& node, const Path& base);
};

struct Cycle {
  static std::string wanted() { return "a meta-path (APA or [author, paper, author])"; }
  static std::optional<MetaPath> read(const YAML::Node& node, const Path& base);
  static YAML::Node write(const MetaPath& path);
};

template <class Kind>
using ValueOf = typename decltype(std::declval<Kind>().read({}, {}))::value_type;

/// A list; a single item needs no brackets.
template <class Kind>
struct ListOf {
  [[nodiscard]] std::string wanted() const { return "a list, each item " + Kind::wanted(); }
  [[nodiscard]] std::optional<std::vector<ValueOf<Kind>>> read(const YAML::Node& node,
                                                               const Path& base) const {
    std::vector<ValueOf<Kind>> values;
    for (std::size_t i = 0; i < (node.IsSequence() ? node.size() : 1); ++i) {
      const auto value = Kind::read(node.IsSequence() ? node[i] : node, base);
      if (!value) return {};
      values.push_back(*value);
    }
    return values;
  }
  [[nodiscard]] YAML::Node write(const std::vector<ValueOf<Kind>>& values) const {
    YAML::Node list(YAML::NodeType::Sequence);
    for (const auto& value : values) list.push_back(Kind::write(value));
    return list;
  }
};

/// A single file is written with no brackets.
struct Files {
  static std::string wanted() { return "a path, or a list of them"; }
  static std::optional<std::vector<Path>> read(const YAML::Node& node, const Path& base) {
    return ListOf<File>().read(node, base);
  }
  static YAML::Node write(const std::vector<Path>& paths) {
    return paths.size() == 1 ? File::write(paths.front()) : ListOf<File>().write(paths);
  }
};

/// A list of meta-paths. A single one needs no outer brackets, even if it is written as a list of types.
struct Cycles {
  [[nodiscard]] std::string wanted() const { return list.wanted(); }
  [[nodiscard]] YAML::Node write(const std::vector<MetaPath>& paths) const { return list.write(paths); }
  [[nodiscard]] std::optional<std::vector<MetaPath>> read(const YAML::Node& node, const Path& base) const;

  ListOf<Cycle> list;
};

/// A map, whose keys are compared as `plain` makes them.
template <class Kind>
struct MapOf {
  using Map = std::map<std::string, ValueOf<Kind>>;
  std::string from_to;

  [[nodiscard]] std::string wanted() const { return "a map from " + from_to; }
  static std::optional<Map> read(const YAML::Node& node, const Path& base) {
    if (!node.IsMap()) return {};
    Map values;
    for (const auto& entry : node) {
      const auto value = Kind::read(entry.second, base);
      if (!value || !values.emplace(plain(entry.first.Scalar()), *value).second) return {};
    }
    return values;
  }
  static YAML::Node write(const Map& values) {
    YAML::Node map(YAML::NodeType::Map);
    for (const auto& [name, value] : values) map.force_insert(name, Kind::write(value));
    return map;
  }
};

/// A value, or a word that stands for having none.
template <class Kind>
struct Or {
  Kind kind;
  std::string word;

  [[nodiscard]] std::string wanted() const { return kind.wanted() + ", or " + word; }
  [[nodiscard]] std::optional<std::optional<ValueOf<Kind>>> read(const YAML::Node& node,
                                                                 const Path& base) const {
    if (node.IsScalar() && plain(node.Scalar()) == word)
      return std::make_optional(std::optional<ValueOf<Kind>>());
    if (auto value = kind.read(node, base)) return std::make_optional(std::move(value));
    return {};
  }
  [[nodiscard]] YAML::Node write(const std::optional<ValueOf<Kind>>& value) const {
    return value ? kind.write(*value) : YAML::Node(word);
  }
};

}  // namespace carl::config
