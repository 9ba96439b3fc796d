#include <fmt/format.h>
#include <sys/stat.h>

#include "core/config/keys.h"
#include "core/config/yaml_file.h"
#include "core/io/npy.h"
#include "core/io/whole_file.h"
#include "core/store/checksums.h"
#include "core/store/history_files.h"
#include "core/store/model_store.h"
#include "core/store/ranking_files.h"
#include "core/store/string_files.h"
#include "core/store/topic_files.h"
#include "core/store/upgrade.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

void expect(bool ok, const fs::path& path) {
  if (!ok) throw InputError(fmt::format("{} does not match model.yaml", path.string()));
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
  /// A file that is not among `files` is read with no check.
  Loader(const fs::path& folder, int format, const MappedFiles& files)
      : folder_(folder), state_(folder / "state"), format_(format), files_(files) {}

  Model network(const YAML::Node& manifest, Config config) && {
    is_whole_ = false;
    model_.config = std::move(config);
    load_nodes_and_edges(manifest);
    return std::move(model_);
  }

  Model whole(const YAML::Node& manifest, Config config) && {
    check_files_read_by_path();
    model_.config = std::move(config);
    model_.steps = manifest["steps"].as<Index>();
    model_.keeps_texts = manifest["keeps_texts"].as<bool>(true);
    for (const auto& key : manifest["chosen"]) model_.chosen.push_back(key.as<std::string>());
    const Index dim = model_.encoder.dim = model_.config.model.dim;
    load_nodes_and_edges(manifest);
    model_.vectors = LazyMatrix::in_files(dim, vectors_);
    model_.trained =
        LazyMatrix::in_files(dim, {map_matrix(state_ / "trained.npy", model_.types.nodes(), dim)});
    read_history(state_, model_);

    const auto words = manifest["words"].as<Index>();
    model_.vocabulary = {std::move(strings(state_ / "vocabulary.txt", words).own()),
                         load_matrix(state_ / "idf.npy", words, 1).values};
    model_.encoder.words = load_matrix(state_ / "words.npy", words, dim);
    model_.encoder.gru = load_matrix(state_ / "gru.npy", words > 0 && model_.config.text.gru() ? 1 : 0,
                                     GruWeights<float>::count(dim, dim));
    model_.type_means = load_matrix(state_ / "type_means.npy", model_.types.size(), dim);
    if (fs::exists(state_ / "losses.npy")) model_.losses = read_npy(state_ / "losses.npy");
    expect(model_.losses.rows == 0 || model_.losses.cols == 2, state_ / "losses.npy");
    if (fs::exists(state_ / "aliases.txt")) load_aliases();
    if (!model_.config.text.pretrained.empty()) load_pretrained();
    if (manifest["topics"].as<bool>(false))
      model_.topics =
          read_topics(model_.types, file_at(state_ / kTopicsFile), file_at(state_ / kSubtopicsFile));
    if (has_word_indexes(format_)) model_.indexes = map_word_indexes(files_, model_);
    if (format_ < kModelFormat) {
      upgrade(format_, state_, model_);
    } else {
      model_.scorers = read_scorers(state_, model_);
    }
    return std::move(model_);
  }

 private:
  [[nodiscard]] std::shared_ptr<const MappedFile> file_at(const fs::path& path) const {
    const auto found = files_.find(path.lexically_relative(folder_));
    return found != files_.end() ? found->second : std::make_shared<MappedFile>(path);
  }

  /// Every other file is read through its mapping, which checks what is used.
  void check_files_read_by_path() const {
    constexpr auto kEndings = std::to_array<std::string_view>(
        {".yaml", ".json", "aliases.txt", "origin.txt", "losses.npy", "_shift.npy", ".alias_rows.npy",
         ".alias_names", ".revised.npy", ".sampled.npy", ".first_vectors.npy"});
    for (const auto& entry : files_) {
      const auto ends_name = [&](std::string_view ending) { return entry.first.ends_with(ending); };
      if (entry.first.starts_with("state/encoder/") || std::ranges::any_of(kEndings, ends_name))
        entry.second->check_all();
    }
  }

  template <class T = float>
  [[nodiscard]] Checked<T> map_matrix(const fs::path& path, Index rows, Index cols) const {
    const MappedNpy<T> matrix(file_at(path));
    expect(matrix.rows == rows && (rows == 0 || matrix.cols == cols), path);
    return matrix.values;
  }

  [[nodiscard]] HostMatrix load_matrix(const fs::path& path, Index rows, Index cols) const {
    const MappedNpy<float> stored(file_at(path));
    expect(stored.rows == rows && (rows == 0 || stored.cols == cols), path);
    return std::move(LazyMatrix::in_files(stored.cols, {stored.values}).own());
  }

  [[nodiscard]] NodeSet::Column strings(const fs::path& path, Index count,
                                        Escapes escapes = Escapes::used) const {
    if (is_unchecked_format(format_)) {
      std::vector<std::string> lines = read_unescaped_lines(path);
      expect(std::ssize(lines) == count, path);
      return lines;
    }
    const auto pages = files_.find("state/" + path.filename().string() + kPagesSuffix);
    return map_column(file_at(path),
                      pages == files_.end() ? Checked<Index>() : values_in<Index>(pages->second), count,
                      escapes);
  }

  void load_nodes_and_edges(const YAML::Node& manifest) {
    for (const auto& entry : manifest["types"]) load_type(entry);
    for (const auto& entry : manifest["relations"]) load_relation(entry);
    const bool ends_in_works = model_.outside == model_.types.size() - 1 && !model_.relations.empty() &&
                               model_.relations.back().to == model_.outside;
    expect(!model_.outside || ends_in_works, folder_ / "model.yaml");
    if (manifest["records"].as<bool>(false)) model_.records = values_in<char>(file_at(state_ / kRecordsFile));
  }

  /// The nodes' vectors lie between those of the alias rows.
  void map_vectors(const std::string& name, NodeSet& nodes) {
    const Index dim = model_.config.model.dim;
    const Index rows = std::ssize(nodes.ids) + std::ssize(nodes.alias_rows);
    const Checked<float> all = map_matrix(folder_ / (name + ".npy"), rows, dim);
    Index next = 0;
    for (AliasRow& alias : nodes.alias_rows) {
      vectors_.push_back(all.part(next * dim, (alias.row - next) * dim));
      const std::span<const float> own = all.slice(alias.row * dim, dim);
      alias.vector.assign(own.begin(), own.end());
      next = alias.row + 1;
    }
    vectors_.push_back(all.part(next * dim, (rows - next) * dim));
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
    nodes.ids = strings(folder_ / (name + ".ids"), count + alias_rows, Escapes::none);
    if (alias_rows != 0) read_alias_rows(state_ / name, alias_rows, nodes);
    if (is_whole_) map_vectors(name, nodes);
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
      const Index width = std::ssize(model_.features.back().shift);
      const fs::path path = state_ / (model_.types.name(type) + ".sentence_vectors.npy");
      model_.nodes[type].sentence_vectors =
          LazyMatrix::in_files(width, {map_matrix(path, model_.types.count(type), width)});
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
    const auto count = entry["edges"].as<Index>();
    const Checked<float> values = map_matrix(state_ / (relation.name + ".edge_values.npy"), count, 2);
    const Checked<Row> ends = map_matrix<Row>(path, count, 2);
    const auto unlearned = entry["unlearned"].as<Index>(0);
    const auto added = entry["added"].as<Index>(unlearned);
    expect(unlearned >= 0 && unlearned <= added && added <= count, path);
    const int number = static_cast<int>(model_.relations.size()) - 1;
    if (added > 0) model_.added_edges[number] = added;
    if (unlearned > 0) model_.unlearned_edges[number] = unlearned;
    const auto read = [=, froms = types.count(relation.from), tos = types.count(relation.to)](Index begin,
                                                                                              Index end) {
      std::vector<Edge> edges;
      reserve_huge(edges, end - begin);
      const std::span<const Row> rows = ends.slice(2 * begin, 2 * (end - begin));
      const std::span<const float> numbers = values.slice(2 * begin, 2 * (end - begin));
      for (std::size_t i = 0; i < rows.size(); i += 2) {
        const Edge edge{rows[i], rows[i + 1], numbers[i], numbers[i + 1]};
        expect(edge.from >= 0 && edge.from < froms && edge.to >= 0 && edge.to < tos, path);
        edges.push_back(edge);
      }
      return edges;
    };
    relation.edges = LazyVector<Edge>::in_file(count, read);
  }

  fs::path folder_;
  fs::path state_;
  int format_;
  const MappedFiles& files_;
  bool is_whole_ = true;
  std::vector<Checked<float>> vectors_;
  Model model_;
};

Config config_of(const YAML::Node& manifest) {
  // Over the base values, so that a key which is newer than the model is off. Paths stay as they were given.
  Config config = config::from_preset("paper");
  config::apply(config, manifest["config"], "model.yaml");
  config.preset = manifest["config"]["preset"].as<std::string>();
  return config;
}

/// Makes all of a model's values its own, so that it no longer needs its files.
void read_into_memory(Model& model, int threads) {
  std::vector<std::function<void()>> jobs;
  const auto read = [&](auto& lazy) { jobs.emplace_back([&lazy] { lazy.own(); }); };
  read(model.trained);
  read(model.vectors);
  read(model.indexes);
  if (model.topics) read(model.topics->subtopic_of);
  for (NodeSet& nodes : model.nodes) {
    for (const auto [name, column] : kOptionalColumns) read(nodes.*column);
    read(nodes.ids);
    read(nodes.names);
    read(nodes.sentence_vectors);
  }
  for (Relation& relation : model.relations) read(relation.edges);
  parallel_jobs(threads, jobs);
  if (model.records)
    model.records = std::vector<char>(model.records->all().begin(), model.records->all().end());
}

enum class Extent { network, mapped, copied, loaded };

MappedModel load_once(const fs::path& folder, Extent extent, int threads) {
  const bool listed = fs::is_regular_file(folder / kChecksumList);
  if (!listed && !is_model_folder(folder)) {
    throw InputError(fmt::format("{} is not a CARL model: it has no readable model.yaml from carl_train",
                                 folder.string()));
  }
  const std::string damage = fmt::format("the model in {} is damaged: ", folder.string());
  std::string verdict = "is damaged";
  try {
    const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
    const int format = manifest["carl_model_format"].as<int>();
    if (format > kModelFormat) {
      verdict = "needs a newer CARL";
      throw InputError(fmt::format("its model.yaml has format {}, and this one reads formats up to {}",
                                   format, kModelFormat));
    }
    MappedFiles files;
    if (extent == Extent::network) {
      Model network = Loader(folder, format, files).network(manifest, config_of(manifest));
      read_into_memory(network, threads);
      return {std::move(network), {}};
    }
    const Mapping mapping = extent == Extent::copied ? Mapping::copy : Mapping::shared;
    if (listed || !is_unchecked_format(format)) files = map_listed_files(folder, damage, threads, mapping);
    if (extent == Extent::loaded) {
      check_every_block(files, threads);
      for (const auto& [name, file] : files) file->release_pages();
    }
    if (listed) verdict = "may need a newer CARL";  // as damage is told apart by its own error
    Model model = Loader(folder, format, files).whole(manifest, config_of(manifest));
    if (extent != Extent::loaded && listed) return {std::move(model), std::move(files)};
    files.clear();
    read_into_memory(model, threads);
    return {std::move(model), {}};
  } catch (const DamagedBlock&) {
    throw;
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

/// Readers take no lock, so a run may replace the model between two of its files.
MappedModel load_one_model(const fs::path& folder, Extent extent, int threads) {
  constexpr int kTries = 5;
  for (int tries = 0; tries < kTries; ++tries) {
    const auto before = identity(folder);
    try {
      MappedModel model = load_once(folder, extent, threads);
      if (identity(folder) == before) return model;
    } catch (const std::runtime_error&) {
      if (identity(folder) == before) throw;
    }
  }
  throw InputError(fmt::format("the model in {} keeps being replaced while it is read", folder.string()));
}

}  // namespace

Model load_network(const fs::path& folder) {
  return load_once(folder, Extent::network, 1).model;
}

Model load_model(const fs::path& folder, int threads) {
  return load_one_model(folder, Extent::loaded, threads).model;
}

MappedModel map_model(const fs::path& folder, int threads, Mapping mapping) {
  return load_one_model(folder, mapping == Mapping::copy ? Extent::copied : Extent::mapped, threads);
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
