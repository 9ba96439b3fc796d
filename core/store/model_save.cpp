#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstring>

#include "core/config/yaml_file.h"
#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/store/model_store.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

std::string manifest(const Model& model) {
  std::string text =
      fmt::format("carl_model_format: {}\nwords: {}\ntypes:\n", kModelFormat, model.vocabulary.size());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    text += fmt::format("  - {{name: \"{}\", nodes: {}, hub: {}, text: {}, features: {}}}\n",
                        model.types.name(type), model.types.count(type), model.is_hub(type),
                        model.has_text(type), model.has_features(type));
  }
  text += "relations:\n";
  for (const Relation& relation : model.relations) {
    text +=
        fmt::format("  - {{name: \"{}\", from: \"{}\", to: \"{}\", edges: {}}}\n", relation.name,
                    model.types.name(relation.from), model.types.name(relation.to), relation.edges.size());
  }
  text += "config:\n";
  const std::string config = to_yaml(model.config);
  for (std::size_t begin = 0; begin < config.size(); begin = config.find('\n', begin) + 1) {
    text += "  " + config.substr(begin, config.find('\n', begin) + 1 - begin);
  }
  // A required key goes last, so that a file cut short cannot pass for one with fewer config keys.
  return text + fmt::format("steps: {}\n", model.steps);
}

void write_column(const fs::path& path, const std::vector<float>& values) {
  write_npy(path, values, std::ssize(values), 1);
}

void write_edges(const Relation& relation, const fs::path& state) {
  std::vector<std::int32_t> ends;
  std::vector<float> values;
  for (const Edge& edge : relation.edges) {
    ends.insert(ends.end(), {edge.from, edge.to});
    values.insert(values.end(), {edge.weight, edge.time});
  }
  write_npy(state / (relation.name + ".edges.npy"), ends, std::ssize(relation.edges), 2);
  write_npy(state / (relation.name + ".edge_values.npy"), values, std::ssize(relation.edges), 2);
}

void write_model(const Model& model, const fs::path& folder) {
  const fs::path state = folder / "state";
  fs::create_directories(state);
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const std::string& name = model.types.name(type);
    const NodeSet& nodes = model.nodes[type];
    write_named_vectors(folder, name, nodes.ids,
                        model.vectors.slice(model.types.first(type), model.types.count(type)),
                        model.vectors.cols);
    write_lines(state / (name + ".names"), nodes.names);
    write_column(state / (name + ".times.npy"), nodes.times);
  }
  for (const Relation& relation : model.relations) write_edges(relation, state);
  for (std::size_t set = 0; set < model.features.size(); ++set) {
    const std::string& name = model.types.name(model.features[set].type);
    write_column(state / (name + ".feature_shift.npy"), model.features[set].shift);
    write_column(state / (name + ".feature_scale.npy"), model.features[set].scale);
    write_npy(state / (name + ".feature_weights.npy"), model.encoder.features[set]);
  }
  write_lines(state / "vocabulary.txt", model.vocabulary.words);
  write_column(state / "idf.npy", model.vocabulary.idf);
  write_npy(state / "words.npy", model.encoder.words);
  write_npy(state / "gru.npy", model.encoder.gru);
  write_npy(state / "trained.npy", model.trained);
  write_npy(state / "type_means.npy", model.type_means);
  write_npy(state / "losses.npy", model.losses);
  write_file(folder / "model.yaml", {manifest(model)});
}

/// What a model folder holds besides the model.
std::vector<fs::path> foreign_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    entries.push_back(entry.path().filename());
  std::erase(entries, "model.yaml");
  std::erase(entries, "state");
  for (const auto& type : config::read_yaml_map(folder / "model.yaml")["types"]) {
    for (const char* extension : {".npy", ".ids"}) std::erase(entries, type["name"].Scalar() + extension);
  }
  return entries;
}

/// Absolute, through symbolic links, and with no separator at the end.
fs::path resolved(const fs::path& folder) {
  const fs::path path = fs::weakly_canonical(fs::absolute(folder));
  return path.has_filename() ? path : path.parent_path();
}

/// Whether renaming the folder would fail, or would strand the user's shell in a deleted one.
bool is_pinned(const fs::path& target) {
  struct stat own{};
  struct stat parent{};
  if (stat(target.c_str(), &own) != 0 || stat(target.parent_path().c_str(), &parent) != 0) return false;
  const fs::path here = fs::current_path();
  return own.st_dev != parent.st_dev || std::ranges::mismatch(target, here).in1 == target.end();
}

/// Puts `staged` in the place of `target`, and carries over what an earlier model's folder held besides.
void move_into_place(const fs::path& staged, const fs::path& target) {
  if (!is_model_folder(target)) return fs::rename(staged, target);
  const std::vector<fs::path> foreign = foreign_entries(target);
  for (const fs::path& name : foreign) {
    if (fs::exists(staged / name))
      throw InputError(fmt::format("{} is not part of the earlier model, and would be overwritten",
                                   (target / name).string()));
  }
  fs::path earlier = staged;
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) {
    // Network file systems cannot swap two folders. Between these renames the name is absent, never partial.
    earlier.replace_filename("earlier");
    fs::rename(target, earlier);
    fs::rename(staged, target);
  }
  for (const fs::path& name : foreign) fs::rename(earlier / name, target / name);
}

}  // namespace

bool is_model_folder(const fs::path& folder) {
  try {
    return config::read_yaml_map(folder / "model.yaml")["carl_model_format"].IsDefined();
  } catch (const InputError&) {
    return false;
  }
}

void check_model_destination(const fs::path& folder) {
  const fs::path target = resolved(folder);
  if (fs::exists(target) &&
      !(fs::is_directory(target) && (fs::is_empty(target) || is_model_folder(target)))) {
    throw InputError(
        fmt::format("{} exists and is not a CARL model, so it will not be replaced; choose another --out",
                    folder.string()));
  }
  if (is_pinned(target)) {
    throw InputError(fmt::format(
        "{} is a mount point or holds the current folder, so it cannot be replaced whole; use --out {}",
        folder.string(), (folder / "model").string()));
  }
  fs::path existing = target.parent_path();
  while (!fs::exists(existing)) existing = existing.parent_path();
  const ScratchFolder probe(existing);
}

void save_model(const Model& model, const fs::path& folder) {
  const fs::path target = resolved(folder);
  ScratchFolder scratch(target.parent_path());
  const fs::path staged = scratch.path() / "model";
  write_model(model, staged);
  try {
    check_model_destination(folder);  // it may have changed during training
    move_into_place(staged, target);
  } catch (const std::runtime_error& error) {
    scratch.keep();
    throw InputError(fmt::format("{}. Nothing is lost: see {}", error.what(), staged.string()));
  }
}

}  // namespace carl
