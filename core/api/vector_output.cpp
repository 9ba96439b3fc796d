#include "core/api/vector_output.h"

#include <fmt/format.h>

#include "core/io/output_file.h"
#include "core/io/permissions.h"
#include "core/store/destination.h"
#include "core/store/merges.h"

namespace carl {

void check_vector_output(const Model& model, const FeatureFiles& features, const std::filesystem::path& out,
                         const std::filesystem::path& new_model) {
  if (out.empty()) return;
  const auto whole = [](const std::filesystem::path& folder) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(folder) / "");
  };
  if (is_model_folder(out) || (!new_model.empty() && whole(out) == whole(new_model))) {
    throw InputError(
        fmt::format("{} is a model, whose vectors would be overwritten; choose another --out", out.string()));
  }
  for (const FeatureFiles* files : {&model.config.data.features, &features}) {
    for (const auto& [name, file] : *files) {
      for (const std::string& type : model.types.names()) {
        std::error_code absent;
        if (!std::filesystem::equivalent(file, out / (type + ".npy"), absent)) continue;
        throw InputError(fmt::format("the output would overwrite the features in {}; choose another --out",
                                     file.string()));
      }
    }
  }
}

std::vector<Engine::Vectors> take_vectors(const Model& model, Embedding& embedding) {
  const NewRecords& records = embedding.records;
  for (TypeId type = 0; type < records.fresh.types.size(); ++type) {
    if (records.fresh.types.count(type) > 0)
      embedding.vectors.try_emplace(model.types.name(records.model_types[type]));
  }
  std::vector<Engine::Vectors> all;
  for (const bool content : {true, false}) {
    for (auto& [type, found] : embedding.vectors) {
      if (model.has_content(model.types.find(type)) == content)
        all.push_back({type, std::move(found.ids), std::move(found.vectors.values)});
    }
  }
  return all;
}

void write_vector_output(const Model& model, const Topology& records,
                         std::span<const Engine::Vectors> results, const std::filesystem::path& folder,
                         Reporter& reporter) {
  if (folder.empty()) return;
  const ScratchFolder scratch(folder);
  for (const auto& [type, ids, values] : results)
    write_named_vectors(scratch.path(), type, ids, values, model.vectors.cols());
  write_merges(records, scratch.path());
  // An earlier run's vectors would otherwise pass for this one's.
  for (const std::string& type : model.types.names()) {
    if (std::ranges::count(results, type, &Engine::Vectors::type) > 0 ||
        !std::filesystem::exists(folder / (type + ".ids")))
      continue;
    for (const char* extension : {".npy", ".ids"}) std::filesystem::remove(folder / (type + extension));
  }
  replace_file(scratch.path() / kMergesFile, folder / kMergesFile);
  for (const auto& [type, ids, values] : results) {
    for (const char* extension : {".ids", ".npy"})
      replace_file(scratch.path() / (type + extension), folder / (type + extension));
    reporter.note(fmt::format("Wrote {} to {}.npy, and their ids beside it",
                              counted(std::ssize(ids), "vector"), (folder / type).string()));
  }
}

}  // namespace carl
