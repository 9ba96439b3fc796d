#include "core/resume/run_key.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "core/config/keys.h"
#include "core/store/checksums.h"

namespace carl {
namespace {

namespace fs = std::filesystem;
using Lines = std::map<std::string, std::string>;

constexpr const char* kDevice = "the device";
/// How the name of each checksum of the data begins.
constexpr std::string_view kData = "checksum of ";

Lines parse(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos) lines[line.substr(0, colon)] = line.substr(colon + 2);
  }
  return lines;
}

/// Leaves the config with no path in it.
std::vector<fs::path> take_files(Config& config) {
  std::vector<fs::path> files = std::exchange(config.data.papers, {});
  const auto take = [&](fs::path& path) {
    if (!path.empty()) files.push_back(std::exchange(path, "a file"));
  };
  for (auto& [type, table] : config.data.nodes) take(table.file);
  for (auto& [relation, table] : config.data.edges) take(table.file);
  for (auto& [type, path] : config.data.features) take(path);
  take(config.data.aliases);
  take(config.words.file);
  return files;
}

Lines settings_of(const Config& config) {
  Lines lines;
  for (const config::Key& key : config::keys()) lines[key.name] = config::value_text(key, config);
  return lines;
}

/// A key that a later release adds has its base value in an earlier run.
const Lines& base_settings() {
  static const Lines base = settings_of(config::from_preset("paper"));
  return base;
}

template <class T>
void add(std::uint32_t& sum, const std::vector<T>& values) {
  sum = checksum(std::as_bytes(std::span(values)), sum);
}

void add(std::uint32_t& sum, const std::vector<std::string>& strings) {
  for (const std::string& text : strings)
    sum = checksum(std::as_bytes(std::span(text.c_str(), text.size() + 1)), sum);
}

template <class... Lists>
std::string data_line(const std::string& what, const Lists&... lists) {
  std::uint32_t sum = 0;
  (add(sum, lists), ...);
  return fmt::format("{}{}: {:08x}\n", kData, what, sum);
}

std::string data_lines(const TrainingData& data) {
  const Model& model = data.model;
  std::string text;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const NodeSet& nodes = model.nodes[type];
    text += data_line("the nodes of type " + model.types.name(type), std::vector{type}, nodes.ids,
                      nodes.names, nodes.times, nodes.dois);
  }
  for (int r = 0; r < std::ssize(model.relations); ++r) {
    const Relation& relation = model.relations[r];
    text += data_line("the edges of " + relation.name, std::vector{r, relation.from, relation.to},
                      relation.edges);
  }
  text += data_line("the texts", model.vocabulary.words, data.texts.offsets, data.texts.values);
  for (std::size_t set = 0; set < model.features.size(); ++set) {
    const FeatureScaling& scaling = model.features[set];
    const Features& features = data.content.features[set];
    text += data_line("the features of " + model.types.name(scaling.type), scaling.shift, scaling.scale,
                      features.values.values, features.row_of_node);
  }
  if (!data.given_words.found.empty()) text += data_line("the word vectors", data.given_words.vectors.values);
  return text;
}

/// The paths in `files` whose contents `others` lacks.
std::vector<std::string> files_not_in(const Lines& files, const Lines& others) {
  std::vector<std::string> paths;
  for (const auto& [contents, path] : files) {
    if (!others.contains(contents)) paths.push_back(path);
  }
  return paths;
}

std::string listed(const std::vector<std::string>& items, std::string_view separator = ", ") {
  constexpr std::size_t kMost = 8;
  return fmt::format("{}{}", fmt::join(std::span(items).first(std::min(items.size(), kMost)), separator),
                     items.size() > kMost ? fmt::format(", and {} more", items.size() - kMost) : "");
}

}  // namespace

Fingerprint fingerprint(const TrainingData& data, const Backend& backend) {
  Fingerprint print{fmt::format("{}: {}\n", kDevice, backend.is_host() ? "cpu" : "cuda"), {}};
  Config config = data.model.config;
  for (const fs::path& path : take_files(config)) {
    std::error_code not_a_file;  // a pipe cannot be read twice
    const std::uintmax_t size = fs::file_size(path, not_a_file);
    if (!not_a_file)
      print.files += fmt::format("{:08x} {}: {}\n", file_checksum(path, size), size, path.string());
  }
  for (const auto& [name, value] : settings_of(config)) {
    if (value != base_settings().at(name)) print.run += fmt::format("{}: {}\n", name, value);
  }
  print.run += data_lines(data);
  return print;
}

std::string what_changed(const Fingerprint& before, const Fingerprint& now) {
  Lines was = parse(before.run);
  Lines is = parse(now.run);
  for (Lines* lines : {&was, &is}) lines->insert(base_settings().begin(), base_settings().end());
  for (const auto& [name, value] : was) is.try_emplace(name, "unknown");
  std::vector<std::string> settings;
  std::vector<std::string> data;
  for (const auto& [name, value] : is) {
    if (was[name] == value) continue;
    if (name.starts_with(kData)) {
      data.push_back(name.substr(kData.size()));
    } else {
      settings.push_back(fmt::format("{} was {:.80} and is now {:.80}", name, was[name], value));
    }
  }
  if (data.empty()) return listed(settings, "; ");

  // Files come first, as other data also moves the settings that were `auto`.
  const std::vector<std::string> changed = files_not_in(parse(now.files), parse(before.files));
  const std::vector<std::string> gone = files_not_in(parse(before.files), parse(now.files));
  if (!changed.empty()) return "the data in " + listed(changed) + " has changed";
  if (!settings.empty() && gone.empty()) return listed(settings, "; ");
  if (!gone.empty()) return fmt::format("the data of {} is no longer given", listed(gone));
  return fmt::format("{} have changed (the order of the files counts too)", listed(data));
}

}  // namespace carl
