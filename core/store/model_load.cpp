#include <fmt/format.h>
#include <sys/stat.h>

#include <future>

#include "core/config/keys.h"
#include "core/config/yaml_file.h"
#include "core/io/npy.h"
#include "core/io/whole_file.h"
#include "core/store/checksums.h"
#include "core/store/history_files.h"
#include "core/store/model_store.h"
#include "core/store/ranking_files.h"
#include "core/store/string_files.h"
#include "core/store/upgrade.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

void expect(bool ok, const fs::path& path) {
  if (!ok) throw InputError(fmt::format("{} does not match model.yaml", path.string()));
}

HostMatrix load_matrix(const fs::path& path, Index rows, Index cols) {
  HostMatrix matrix = read_npy(path);
  expect(matrix.rows == rows && (rows == 0 || matrix.cols == cols), path);
  return matrix;
}

/// Names become file names, so one from a damaged manifest must not lead out of the folder.
std::string name_of(const YAML::Node& entry) {
  auto name = entry["name"].as<std::string>();
  if (name.empty() ||
      !std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) {
    throw InputError(fmt::format("'{}' is not a name of letters, digits and _", name));
  }
  return name;
}

/// Memory is only ever sized by what a file holds, never by a count that the manifest claims.
class Loader {
 public:
  Loader(const fs::path& folder, int format) : folder_(folder), state_(folder / "state"), format_(format) {}

  Model network(const YAML::Node& manifest, Config config) && {
    is_whole_ = false;
    model_.config = std::move(config);
    load_nodes_and_edges(manifest);
    return std::move(model_);
  }

  Model whole(const YAML::Node& manifest, Config config) && {
    model_.config = std::move(config);
    model_.steps = manifest["steps"].as<Index>();
    model_.keeps_texts = manifest["keeps_texts"].as<bool>(true);
    for (const auto& key : manifest["chosen"]) model_.chosen.push_back(key.as<std::string>());
    const Index dim = model_.vectors.cols = model_.encoder.dim = model_.config.model.dim;
    model_.trained = read_npy(state_ / "trained.npy");
    make_room(model_.vectors.values,
              model_.trained.values.size() + (count_alias_rows(manifest) * model_.trained.cols));
    load_nodes_and_edges(manifest);
    expect(model_.trained.rows == model_.types.nodes() && model_.trained.cols == dim, state_ / "trained.npy");
    read_history(state_, model_);

    const auto words = manifest["words"].as<Index>();
    model_.vocabulary = {strings(state_ / "vocabulary.txt", words),
                         load_matrix(state_ / "idf.npy", words, 1).values};
    model_.encoder.words = load_matrix(state_ / "words.npy", words, dim);
    model_.encoder.gru = load_matrix(state_ / "gru.npy", words > 0 && model_.config.text.gru() ? 1 : 0,
                                     GruWeights<float>::count(dim, dim));
    model_.type_means = load_matrix(state_ / "type_means.npy", model_.types.size(), dim);
    if (fs::exists(state_ / "losses.npy")) model_.losses = read_npy(state_ / "losses.npy");
    expect(model_.losses.rows == 0 || model_.losses.cols == 2, state_ / "losses.npy");
    if (fs::exists(state_ / "aliases.txt")) load_aliases();
    if (!model_.config.text.pretrained.empty()) load_pretrained();
    if (format_ < kModelFormat) {
      upgrade(format_, state_, model_);
    } else {
      model_.indexes = read_word_indexes(state_, model_);
      model_.scorers = read_scorers(state_, model_);
    }
    return std::move(model_);
  }

 private:
  using LineReader = std::vector<std::string> (*)(const fs::path&);

  [[nodiscard]] std::vector<std::string> strings(const fs::path& path, Index count,
                                                 LineReader read = read_escaped) const {
    std::vector<std::string> found = is_unchecked_format(format_) ? read_unescaped_lines(path) : read(path);
    expect(std::ssize(found) == count, path);
    return found;
  }

  /// As far as the public files can hold that many.
  [[nodiscard]] std::size_t count_alias_rows(const YAML::Node& manifest) const {
    std::size_t count = 0;
    for (const auto& entry : manifest["types"]) {
      const auto claimed = entry["alias_rows"].as<std::size_t>(0);
      if (claimed > 0)
        count += std::min<std::size_t>(claimed, fs::file_size(folder_ / (name_of(entry) + ".ids")));
    }
    return count;
  }

  void load_nodes_and_edges(const YAML::Node& manifest) {
    for (const auto& entry : manifest["types"]) load_type(entry);
    for (const auto& entry : manifest["relations"]) load_relation(entry);
    const bool ends_in_works = model_.outside == model_.types.size() - 1 && !model_.relations.empty() &&
                               model_.relations.back().to == model_.outside;
    expect(!model_.outside || ends_in_works, folder_ / "model.yaml");
    if (manifest["records"].as<bool>(false))
      model_.records = std::make_shared<std::string>(read_whole_file(state_ / kRecordsFile));
  }

  void load_vectors(const std::string& name, Index count) {
    const auto [rows, cols] = append_npy(folder_ / (name + ".npy"), model_.vectors.values);
    expect(rows == count && (rows == 0 || cols == model_.config.model.dim), folder_ / (name + ".npy"));
    model_.vectors.rows += count;
  }

  void load_aliases() {
    const std::vector<std::string> parts = read_escaped(state_ / "aliases.txt");
    expect(parts.size() % 4 == 0, state_ / "aliases.txt");
    for (std::size_t i = 0; i < parts.size(); i += 4)
      model_.aliases.push_back({parts[i], parts[i + 1], parts[i + 2], parts[i + 3]});
  }

  void load_type(const YAML::Node& entry) {
    const std::string name = name_of(entry);
    const auto count = entry["nodes"].as<std::int32_t>();
    const TypeId type = model_.types.size();
    const auto alias_rows = entry["alias_rows"].as<Index>(0);
    NodeSet& nodes = model_.nodes.emplace_back();
    nodes.ids = strings(folder_ / (name + ".ids"), count + alias_rows, read_exact_lines);
    if (is_whole_) load_vectors(name, count + alias_rows);
    if (alias_rows != 0)
      read_alias_rows(state_ / name, alias_rows, nodes, is_whole_ ? &model_.vectors : nullptr);
    nodes.names = strings(state_ / (name + ".names"), count);
    nodes.times = load_matrix(state_ / (name + ".times.npy"), count, 1).values;
    for (const auto [suffix, column] : kOptionalColumns) {
      if (entry[suffix].as<bool>(false)) nodes.*column = strings(state_ / (name + '.' + suffix), count);
    }
    nodes.added = entry["added"].as<Index>(0);
    nodes.unlearned = entry["unlearned"].as<Index>(nodes.added);
    expect(nodes.unlearned >= 0 && nodes.unlearned <= nodes.added && nodes.added <= count,
           folder_ / (name + ".ids"));
    model_.types.add(name, count);
    if (entry["hub"].as<bool>()) model_.hubs.push_back(type);
    if (entry["outside"].as<bool>(false)) model_.outside = type;
    if (entry["text"].as<bool>()) model_.text_types.push_back(type);
    if (!is_whole_ || !entry["features"].as<bool>()) return;
    load_features(type, name);
    model_.features.back().nodes = entry["with_features"].as<Index>(0);
  }

  void load_pretrained() {
    expect(fs::is_directory(state_ / "encoder"), state_ / "encoder");
    model_.pretrained = std::make_shared<EncoderFiles>(read_encoder_files(state_ / "encoder"));
    load_features(FeatureScaling::kSentences, kSentenceStem);
    for (const TypeId type : model_.text_types) {
      model_.nodes[type].sentence_vectors =
          load_matrix(state_ / (model_.types.name(type) + ".sentence_vectors.npy"), model_.types.count(type),
                      std::ssize(model_.features.back().shift));
    }
  }

  void load_features(TypeId type, const std::string& name) {
    const std::vector<float> shift = read_npy(state_ / (name + ".feature_shift.npy")).values;
    model_.features.push_back(
        {type, shift, load_matrix(state_ / (name + ".feature_scale.npy"), std::ssize(shift), 1).values});
    model_.encoder.features.push_back(
        load_matrix(state_ / (name + ".feature_weights.npy"), std::ssize(shift), model_.config.model.dim));
  }

  void load_relation(const YAML::Node& entry) {
    const NodeTypes& types = model_.types;
    Relation& relation = model_.relations.emplace_back();
    relation.name = name_of(entry);
    relation.from = types.find(entry["from"].as<std::string>());
    relation.to = types.find(entry["to"].as<std::string>());
    const fs::path path = state_ / (relation.name + ".edges.npy");
    const HostMatrix values =
        load_matrix(state_ / (relation.name + ".edge_values.npy"), entry["edges"].as<Index>(), 2);
    const std::vector<std::int32_t> ends = read_npy_integers(path);
    expect(std::ssize(ends) == 2 * values.rows, path);
    const auto unlearned = entry["unlearned"].as<Index>(0);
    const auto added = entry["added"].as<Index>(unlearned);
    expect(unlearned >= 0 && unlearned <= added && added <= values.rows, path);
    const int number = static_cast<int>(model_.relations.size()) - 1;
    if (added > 0) model_.added_edges[number] = added;
    if (unlearned > 0) model_.unlearned_edges[number] = unlearned;
    make_room(relation.edges, values.rows);
    for (Index i = 0; i < values.rows; ++i) {
      const Edge edge{Row{ends[2 * i]}, Row{ends[2 * i + 1]}, values.row(i)[0], values.row(i)[1]};
      expect(edge.from >= 0 && edge.from < types.count(relation.from) && edge.to >= 0 &&
                 edge.to < types.count(relation.to),
             path);
      relation.edges.push_back(edge);
    }
  }

  fs::path folder_;
  fs::path state_;
  int format_;
  bool is_whole_ = true;
  Model model_;
};

Config config_of(const YAML::Node& manifest) {
  // Over the base values, so that a key which is newer than the model is off. Paths stay as they were given.
  Config config = config::from_preset("paper");
  config::apply(config, manifest["config"], "model.yaml");
  config.preset = manifest["config"]["preset"].as<std::string>();
  return config;
}

enum class Extent { network, whole };

Model load_once(const fs::path& folder, Extent extent, int threads) {
  const bool listed = fs::is_regular_file(folder / kChecksumList);
  if (!listed && !is_model_folder(folder)) {
    throw InputError(fmt::format("{} is not a CARL model: it has no readable model.yaml from carl_train",
                                 folder.string()));
  }
  std::string verdict = "is damaged";
  try {
    const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
    const int format = manifest["carl_model_format"].as<int>();
    if (format > kModelFormat) {
      verdict = "needs a newer CARL";
      throw InputError(fmt::format("its model.yaml has format {}, and this one reads formats up to {}",
                                   format, kModelFormat));
    }
    if (extent == Extent::network) return Loader(folder, format).network(manifest, config_of(manifest));
    if (!listed && is_unchecked_format(format))
      return Loader(folder, format).whole(manifest, config_of(manifest));
    // The files are checked while they are read. Damage explains any error of the loader, so it is told
    // first.
    std::future<void> check = std::async(threads > 1 ? std::launch::async : std::launch::deferred,
                                         [&] { verify_checksums(folder, std::max(threads - 1, 1)); });
    std::future<Model> model = std::async(
        std::launch::deferred, [&] { return Loader(folder, format).whole(manifest, config_of(manifest)); });
    model.wait();
    check.get();
    verdict = "may need a newer CARL";  // as its files are whole
    return model.get();
  } catch (const InputError& error) {
    throw InputError(fmt::format("the model in {} {}: {}", folder.string(), verdict, error.what()));
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("the model in {} {}: model.yaml: {}", folder.string(), verdict, error.msg));
  }
}

/// Differs once another model has taken the folder's name.
auto identity(const fs::path& folder) {
  struct stat status{};
  stat((folder / "model.yaml").c_str(), &status);
  return std::tuple(status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string text_if_any(const fs::path& file) try {
  return read_whole_file(file);
} catch (const InputError&) {
  return {};
}

}  // namespace

Model load_network(const fs::path& folder) {
  return load_once(folder, Extent::network, 1);
}

Model load_model(const fs::path& folder, int threads) {
  // Readers take no lock, so a run may replace the model between two of its files.
  constexpr int kTries = 5;
  for (int tries = 0; tries < kTries; ++tries) {
    const auto before = identity(folder);
    try {
      Model model = load_once(folder, Extent::whole, threads);
      if (identity(folder) == before) return model;
    } catch (const std::runtime_error&) {
      if (identity(folder) == before) throw;
    }
  }
  throw InputError(fmt::format("the model in {} keeps being replaced while it is read", folder.string()));
}

std::string model_origin(const fs::path& folder) try {
  std::string origin = stated_origin(folder);
  if (!origin.empty()) verify_checksums(folder);
  return origin;
} catch (const InputError&) {
  return {};
}

std::string stated_origin(const fs::path& folder) {
  return text_if_any(folder / "state/origin.txt");
}

std::string model_stamp(const fs::path& folder) {
  return text_if_any(folder / kChecksumList);
}

}  // namespace carl
