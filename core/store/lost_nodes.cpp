#include "core/store/lost_nodes.h"

#include <fmt/format.h>

#include "core/config/yaml_file.h"
#include "core/io/strings.h"
#include "core/read/known.h"
#include "core/store/model_store.h"
#include "kernels/error.h"

namespace carl {
namespace {

/// Nothing if it has no guarded nodes, which its manifest tells without the cost of loading it.
std::optional<Model> guarded_model(Guarded guarded, const std::filesystem::path& folder) {
  if (!is_model_folder(folder)) return {};
  const YAML::Node manifest = config::read_yaml_map(folder / "model.yaml");
  bool any = guarded == Guarded::all_nodes;
  try {
    for (const auto& type : manifest["types"]) any |= type["added"].as<Index>(0) > 0;
    return any ? std::optional(load_model(folder)) : std::nullopt;
  } catch (const YAML::Exception&) {
    return {};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}. To replace it all the same, give --force", error.what()));
  }
}

/// Under any of its ids, as another set of files may merge the names otherwise.
bool is_kept(const NodeSet& nodes, Row row, const std::string& type, KnownNodes& successor) {
  std::vector<std::string> ids = aliases_of(nodes, row);
  ids.insert(ids.begin(), nodes.ids[row]);
  ids.emplace_back(entry_of(nodes.dois, row));
  for (const Alias& alias : successor.network().aliases) {
    if (alias.type == type && alias.alias == nodes.ids[row]) ids.push_back(alias.id);
  }
  return std::ranges::any_of(ids, [&](const std::string& id) {
    const Row theirs = successor.find_any(type, id);
    // Two files may both number their records from 1.
    const bool has_record = !entry_of(nodes.texts, row).empty() && id == nodes.ids[row];
    return theirs != kNoRow &&
           !(has_record && are_unlike(nodes.names[row], successor.nodes(type).names[theirs]));
  });
}

}  // namespace

void refuse_to_lose(Guarded guarded, const std::filesystem::path& folder, const Topology& successor) {
  const std::optional<Model> model = guarded_model(guarded, folder);
  if (!model) return;
  KnownNodes kept(successor);
  Index lost = 0;
  std::string example;
  for (TypeId type = 0; type < model->types.size(); ++type) {
    if (type == model->outside) continue;
    const std::string& name = model->types.name(type);
    const NodeSet& nodes = model->nodes[type];
    const bool has_type = std::ranges::any_of(successor.types.names(), std::bind_front(same_name, name));
    const Index count = std::ssize(nodes.ids);
    for (auto row = static_cast<Row>(guarded == Guarded::added_nodes ? count - nodes.added : 0); row < count;
         ++row) {
      if (has_type && is_kept(nodes, row, name, kept)) continue;
      if (lost++ == 0) example = fmt::format("the {} '{:.80}'", name, nodes.ids[row]);
    }
  }
  if (lost == 0) return;
  throw InputError(fmt::format(
      guarded == Guarded::added_nodes
          ? fmt::runtime(
                "{} has {} that --extend or --from added and this data lacks, such as {}. Give their "
                "files too, choose another --out, or give --force to lose them")
          : fmt::runtime(
                "{} is a model with {} that the extended one lacks, such as {}. Extend that model itself, "
                "choose another folder, or give --force to lose them"),
      folder.string(), counted(lost, "node"), example));
}

}  // namespace carl
