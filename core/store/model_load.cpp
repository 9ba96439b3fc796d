#include <fmt/format.h>

#include "core/config/keys.h"
#include "core/config/yaml_file.h"
#include "core/io/npy.h"
#include "core/io/text_file.h"
#include "core/store/model_store.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

void expect(bool ok, const fs::path& path) {
  if (!ok) throw InputError(fmt::format("{} does not match model.yaml", path.string()));
}

std::vector<std::string> load_lines(const fs::path& path, Index count) {
  std::vector<std::string> lines;
  read_lines(path, [&](std::string_view line, Index) { lines.emplace_back(line); });
  expect(std::ssize(lines) == count, path);
  return lines;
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

void load_type(const YAML::Node& entry, const fs::path& folder, Model& model) {
  const fs::path state = folder / "state";
  const std::string name = name_of(entry);
  const auto count = entry["nodes"].as<Row>();
  const TypeId type = model.types.size();
  const Index dim = model.config.model.dim;
  model.nodes.push_back({load_lines(folder / (name + ".ids"), count),
                         load_lines(state / (name + ".names"), count),
                         load_matrix(state / (name + ".times.npy"), count, 1).values});
  model.types.add(name, count);
  const HostMatrix vectors = load_matrix(folder / (name + ".npy"), count, dim);
  model.vectors.values.insert(model.vectors.values.end(), vectors.values.begin(), vectors.values.end());
  model.vectors.rows += count;

  if (entry["hub"].as<bool>()) model.hubs.push_back(type);
  if (entry["text"].as<bool>()) model.text_types.push_back(type);
  if (!entry["features"].as<bool>()) return;
  const std::vector<float> shift = read_npy(state / (name + ".feature_shift.npy")).values;
  model.features.push_back(
      {type, shift, load_matrix(state / (name + ".feature_scale.npy"), std::ssize(shift), 1).values});
  model.encoder.features.push_back(
      load_matrix(state / (name + ".feature_weights.npy"), std::ssize(shift), dim));
}

Relation load_relation(const YAML::Node& entry, const fs::path& state, const NodeTypes& types) {
  Relation relation{name_of(entry),
                    types.find(entry["from"].as<std::string>()),
                    types.find(entry["to"].as<std::string>()),
                    {}};
  const fs::path path = state / (relation.name + ".edges.npy");
  const HostMatrix values =
      load_matrix(state / (relation.name + ".edge_values.npy"), entry["edges"].as<Index>(), 2);
  const std::vector<std::int32_t> ends = read_npy_integers(path);
  expect(std::ssize(ends) == 2 * values.rows, path);
  for (Index i = 0; i < values.rows; ++i) {
    const Edge edge{ends[2 * i], ends[2 * i + 1], values.row(i)[0], values.row(i)[1]};
    expect(edge.from >= 0 && edge.from < types.count(relation.from) && edge.to >= 0 &&
               edge.to < types.count(relation.to),
           path);
    relation.edges.push_back(edge);
  }
  return relation;
}

Model load_format_1(const YAML::Node& manifest, const fs::path& folder) {
  const fs::path state = folder / "state";
  Model model;
  // Over the base values, so that a key which is newer than the model is off.
  model.config = config::from_preset("paper");
  config::apply(model.config, manifest["config"], folder / "model.yaml");
  model.config.preset = manifest["config"]["preset"].as<std::string>();
  model.steps = manifest["steps"].as<Index>();
  const Index dim = model.vectors.cols = model.encoder.dim = model.config.model.dim;

  for (const auto& entry : manifest["types"]) load_type(entry, folder, model);
  for (const auto& entry : manifest["relations"])
    model.relations.push_back(load_relation(entry, state, model.types));

  const auto words = manifest["words"].as<Index>();
  model.vocabulary = {load_lines(state / "vocabulary.txt", words),
                      load_matrix(state / "idf.npy", words, 1).values};
  model.encoder.words = load_matrix(state / "words.npy", words, dim);
  model.encoder.gru = load_matrix(state / "gru.npy", words > 0 && model.config.text.gru() ? 1 : 0,
                                  GruWeights<float>::count(dim, dim));
  model.trained = load_matrix(state / "trained.npy", model.types.nodes(), dim);
  model.type_means = load_matrix(state / "type_means.npy", model.types.size(), dim);
  if (fs::exists(state / "losses.npy")) model.losses = read_npy(state / "losses.npy");
  return model;
}

}  // namespace

Model load_model(const fs::path& folder) {
  if (!is_model_folder(folder)) {
    throw InputError(fmt::format("{} is not a CARL model: it has no readable model.yaml from carl_train",
                                 folder.string()));
  }
  const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
  if (const int format = manifest["carl_model_format"].as<int>(0); format > kModelFormat) {
    throw InputError(
        fmt::format("{} has model format {}, and this CARL reads formats up to {}; install a newer one",
                    folder.string(), format, kModelFormat));
  }
  const auto damaged = [&](const std::string& why) {
    return InputError(fmt::format("the model in {} is damaged: {}", folder.string(), why));
  };
  try {
    return load_format_1(manifest, folder);
  } catch (const InputError& error) {
    throw damaged(error.what());
  } catch (const YAML::Exception& error) {
    throw damaged("model.yaml: " + error.msg);
  }
}

}  // namespace carl
