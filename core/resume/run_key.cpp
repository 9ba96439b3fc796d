#include "core/resume/run_key.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

#include "core/config/keys.h"
#include "core/text/strings.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// How the name of each checksum of the data begins.
constexpr std::string_view kData = "checksum of ";

/// Every run names these keys, and one from before they existed fits any values. The checksums show what
/// kExactNames does, an earlier run may go on in bf16 as it may on another processor, and the others act
/// after all that a checkpoint holds.
bool is_always_named(std::string_view key) {
  return key.starts_with("ranking.") || key == "finish.broaden" || key == "finish.hub_pull" ||
         key == kExactNames || key == "train.cpu_precision" || key == "train.effort";
}

/// Leaves the config with no path in it.
std::vector<fs::path> take_files(Config& config) {
  std::vector<fs::path> files = std::exchange(config.data.papers, {});
  const auto take = [&](fs::path& path) {
    if (!path.empty()) files.push_back(std::exchange(path, "a file"));
  };
  for (auto& [type, table] : config.data.nodes) std::ranges::for_each(table.file, take);
  for (auto& [relation, table] : config.data.edges) std::ranges::for_each(table.file, take);
  for (auto& [type, path] : config.data.features) take(path);
  take(config.data.aliases);
  take(config.words.file);
  return files;
}

RunKey settings_of(const Config& config) {
  RunKey lines;
  for (const config::Key& key : config::keys()) lines[key.name] = config::value_text(key, config);
  return lines;
}

/// A key that a later release adds has its base value in an earlier run.
const RunKey& base_settings() {
  static const RunKey base = settings_of(config::from_preset("paper"));
  return base;
}

template <class... Lists>
void add_checksum(RunKey& key, const std::string& what, const Lists&... lists) {
  key[std::string(kData) + what] = checksum_of(lists...);
}

/// The paths in `files` whose contents `others` lacks.
std::vector<std::string> files_not_in(const InputFiles& files, const InputFiles& others) {
  std::vector<std::string> paths;
  for (const auto& [contents, path] : files) {
    if (!others.contains(contents)) paths.push_back(path);
  }
  return paths;
}

}  // namespace

std::string nodes_entry(const std::string& type) {
  return fmt::format("{}the nodes of type {}", kData, type);
}

RunKey network_key(const NodeTypes& types, const std::vector<NodeSet>& nodes,
                   const std::vector<Relation>& relations) {
  RunKey key;
  for (TypeId type = 0; type < types.size(); ++type) {
    const NodeSet& set = nodes[type];
    key[nodes_entry(types.name(type))] =
        checksum_of(std::vector{type}, set.ids, set.names, set.times, set.dois);
  }
  for (int r = 0; r < std::ssize(relations); ++r) {
    const Relation& relation = relations[r];
    add_checksum(key, "the edges of " + relation.name, std::vector{r, relation.from, relation.to},
                 relation.edges);
  }
  return key;
}

RunKey run_key(const TrainingData& data, const Backend& backend) {
  const Model& model = data.model;
  RunKey key = network_key(model.types, model.nodes, model.relations);
  key[kDeviceEntry] = backend.is_host() ? "cpu" : "cuda";
  Config config = model.config;
  take_files(config);
  if (model.pretrained) {
    config.text.pretrained = "an encoder";
    std::uint32_t sum = 0;
    for (const auto& [name, bytes] : *model.pretrained) sum = checksum(std::as_bytes(std::span(bytes)), sum);
    add_checksum(key, "the pretrained encoder's files", std::vector{sum});
  }
  for (const auto& [name, value] : settings_of(config)) {
    if (value != base_settings().at(name) || is_always_named(name)) key[name] = value;
  }
  add_checksum(key, "the texts", model.vocabulary.words, data.texts.offsets, data.texts.values);
  for (std::size_t set = 0; set < model.features.size(); ++set) {
    const FeatureScaling& scaling = model.features[set];
    const FixedFeatures& features = data.content.features[set];
    add_checksum(key, "the features of " + model.types.name(scaling.type), scaling.shift, scaling.scale,
                 std::as_bytes(std::span(features.values)), std::as_bytes(std::span(features.row_of_node)));
  }
  if (!data.given_words.found.empty()) add_checksum(key, "the word vectors", data.given_words.vectors.values);
  if (const auto& earlier = data.earlier) {
    add_checksum(key, "the vectors of the earlier model", earlier->trained.values,
                 earlier->encoder.words.values, earlier->emphasis);
    key[kFurtherSteps] = std::to_string(earlier->steps_to_take);
  }
  return key;
}

RunKey given_settings(Config config) {
  take_files(config);
  RunKey given = settings_of(config);
  const RunKey preset = settings_of(config::from_preset(config.preset));
  std::erase_if(given, [&](const auto& entry) { return entry.second == preset.at(entry.first); });
  given["preset"] = config.preset;
  return given;
}

std::optional<Config> with_stored_settings(const Config& config, const RunKey& stored, const RunKey& given) {
  const RunKey now = given_settings(config);
  if (!given.empty() && given != now) return {};
  Config adopted = config;
  for (const auto& [name, value] : settings_of(config)) {
    const bool may_have_changed = !given.empty() || value == "auto" || name.starts_with("finish.");
    if (may_have_changed && !name.starts_with("data.") && !now.contains(name))
      set_key(adopted, name, value_or(stored, name, base_settings().at(name)));
  }
  return adopted;
}

bool can_be_read_again(Config config) {
  return std::ranges::all_of(take_files(config), [&](const fs::path& path) {
    return config.data.in_memory.contains(path) || fs::is_regular_file(path);
  });
}

InputFiles input_files(Config config) {
  InputFiles files;
  for (const fs::path& path : take_files(config)) {
    std::error_code not_a_file;  // a pipe cannot be read twice
    const std::uintmax_t size = fs::file_size(path, not_a_file);
    if (!not_a_file) files[fmt::format("{:08x} {}", file_checksum(path, size), size)] = path;
  }
  return files;
}

std::string key_text(const RunKey& key) {
  std::string text;
  for (const auto& [name, value] : key) text += fmt::format("{}: {}\n", name, value);
  return text;
}

RunKey parse_key(const std::string& text) {
  RunKey key;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos) key[line.substr(0, colon)] = line.substr(colon + 2);
  }
  return key;
}

std::string what_changed(RunKey was, RunKey is, const InputFiles& old_files, const InputFiles& files) {
  for (const auto& [name, value] : is) {
    if (is_always_named(name)) was.try_emplace(name, value);
  }
  for (RunKey* key : {&was, &is}) key->insert(base_settings().begin(), base_settings().end());
  for (const auto& [name, value] : is) was.try_emplace(name, "unknown");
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
  if (data.empty()) return some_of(settings, "; ");

  // Files come first, as other data also moves the settings that were `auto`.
  const std::vector<std::string> changed = files_not_in(files, old_files);
  const std::vector<std::string> gone = files_not_in(old_files, files);
  if (!changed.empty()) return "the data in " + some_of(changed) + " has changed";
  if (!settings.empty() && gone.empty()) return some_of(settings, "; ");
  if (!gone.empty()) return fmt::format("the data of {} is no longer given", some_of(gone));
  return fmt::format("{} have changed (the order of the files counts too)", some_of(data));
}

}  // namespace carl
