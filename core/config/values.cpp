#include "core/config/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "core/io/text_file.h"
#include "core/io/times.h"
#include "core/text/home.h"

namespace carl::config {
namespace {

/// Decimal only: YAML 1.1 would read 010 as eight.
std::optional<double> number(const YAML::Node& node) {
  std::string text(trim(node.Scalar()));
  std::erase(text, '_');
  double value = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

}  // namespace

std::string plain(std::string_view name) {
  std::string text(trim(name));
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if (c == '-' || c == ' ') c = '_';
  }
  return text;
}

std::string inline_yaml(const YAML::Node& node) {
  const auto emit = [&](YAML::EMITTER_MANIP strings) {
    YAML::Emitter out;
    out.SetSeqFormat(YAML::Flow);
    out.SetMapFormat(YAML::Flow);
    out.SetStringFormat(strings);
    out << node;
    return std::string(out.c_str(), out.size());
  };
  // yaml-cpp leaves some control characters bare, where they would end a value or a line.
  const std::string text = emit(YAML::Auto);
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; }) ? emit(YAML::DoubleQuoted) : text;
}

std::string Whole::wanted() const {
  return fmt::format("a whole number from {} to {}", min, max);
}
std::optional<Index> Whole::read(const YAML::Node& node, const Path& base) const {
  const auto value = Real{static_cast<double>(min), static_cast<double>(max)}.read(node, base);
  // Half the world writes twenty thousand as 20.000.
  if (!value || *value != std::floor(*value) || node.Scalar().ends_with(".000")) return {};
  return static_cast<Index>(*value);
}

std::string Real::wanted() const {
  return fmt::format("a number from {} to {}", min, max);
}
std::optional<double> Real::read(const YAML::Node& node, const Path& /*base*/) const {
  const auto value = number(node);
  return value && *value >= min && *value <= max ? value : std::nullopt;
}
YAML::Node Real::write(double value) {
  return YAML::Node(fmt::format("{}", value));  // the shortest text that reads back exactly
}

std::optional<bool> Flag::read(const YAML::Node& node, const Path& /*base*/) {
  bool value = false;
  return YAML::convert<bool>::decode(node, value) ? std::optional(value) : std::nullopt;
}

std::string Choice::wanted() const {
  return fmt::format("one of {}", fmt::join(names, ", "));
}
std::optional<int> Choice::read(const YAML::Node& node, const Path& /*base*/) const {
  const auto found = std::ranges::find(names, plain(node.Scalar()), plain);
  return found != names.end() ? std::optional(static_cast<int>(found - names.begin())) : std::nullopt;
}

std::optional<double> Time::read(const YAML::Node& node, const Path& /*base*/) {
  return parse_time(trim(node.Scalar()));
}
YAML::Node Time::write(double years) {
  return YAML::Node(time_text(years));
}

std::optional<Path> File::read(const YAML::Node& node, const Path& base) {
  if (!node.IsScalar()) return {};
  return node.Scalar().empty() ? Path() : base / with_home(node.Scalar());
}

YAML::Node File::write(const Path& path) {
  const bool looks_like_home = with_home(path.string()) != path.string();
  return YAML::Node((looks_like_home ? "./" : "") + path.string());
}

std::optional<MetaPath> Cycle::read(const YAML::Node& node, const Path& base) {
  if (node.IsSequence()) return ListOf<Name>{}.read(node, base);
  MetaPath path;
  for (const char initial : node.Scalar()) {
    if (std::isalnum(static_cast<unsigned char>(initial)) == 0) return {};
    path.emplace_back(1, initial);
  }
  return path.empty() ? std::nullopt : std::optional(path);
}
YAML::Node Cycle::write(const MetaPath& path) {
  const YAML::Node initials(to_string(path));
  return read(initials, {}) == path ? initials : ListOf<Name>{}.write(path);
}

std::optional<std::vector<MetaPath>> Cycles::read(const YAML::Node& node, const Path& base) const {
  const auto words = node.IsSequence() ? ListOf<Name>{}.read(node, base) : std::nullopt;
  const auto is_initials = [](const std::string& word) {
    return word.size() > 2 && same_name(word.substr(0, 1), word.substr(word.size() - 1));
  };
  if (words && words->size() > 1 && same_name(words->front(), words->back()) &&
      !std::ranges::all_of(*words, is_initials))
    return std::vector<MetaPath>{*words};
  return list.read(node, base);
}

std::optional<std::string> Text::read(const YAML::Node& node, const Path& /*base*/) {
  if (!node.IsScalar() || trim(node.Scalar()).empty()) return {};
  return std::string(trim(node.Scalar()));
}

std::optional<std::string> FolderOrName::read(const YAML::Node& node, const Path& base) {
  const std::optional<Path> path = File::read(node, base);
  if (!path) return {};
  std::error_code unreadable;
  return path->empty() || std::filesystem::is_directory(*path, unreadable) ? path->string() : node.Scalar();
}

std::optional<std::string> ColumnName::read(const YAML::Node& node, const Path& /*base*/) {
  return node.IsScalar() ? std::optional(std::string(trim(node.Scalar()))) : std::nullopt;
}

std::optional<std::string> TypeName::read(const YAML::Node& node, const Path& base) {
  auto name = ColumnName::read(node, base);
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return name && name->size() <= 64 && std::ranges::all_of(*name, allowed) ? name : std::nullopt;
}

}  // namespace carl::config
