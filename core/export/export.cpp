#include "core/export/export.h"

#include <fmt/format.h>

#include "core/export/map_page.h"
#include "core/export/staged_files.h"
#include "core/export/vector_files.h"
#include "core/store/model_store.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// In the model's order, and each once.
std::vector<TypeId> find_types(const NodeTypes& types, const std::vector<std::string>& names) {
  std::vector<bool> wanted(types.size(), names.empty());
  for (const std::string& name : names) wanted[types.find(name)] = true;
  std::vector<TypeId> found;
  for (TypeId type = 0; type < types.size(); ++type) {
    if (wanted[type]) found.push_back(type);
  }
  return found;
}

}  // namespace

void export_model(const Workplace& place, const ExportRequest& request) {
  StagedFiles files;
  const auto stage = [&](const fs::path& output, const fs::path& name = {}) {
    return output.empty() ? output : files.add(name.empty() ? output : output / name);
  };
  const fs::path word2vec = stage(request.word2vec);
  const ProjectorFiles projector{stage(request.projector, "vectors.tsv"),
                                 stage(request.projector, "metadata.tsv"),
                                 stage(request.projector, "projector_config.pbtxt")};
  const fs::path page = stage(request.map);

  const Model model = load_model(request.model);
  const std::vector<TypeId> types = find_types(model.types, request.types);
  Index count = 0;
  for (const TypeId type : types) count += model.types.count(type);
  const std::string vectors = fmt::format("{} vectors of {} dimensions", count, model.vectors.cols);

  std::vector<std::string> summary;
  if (!word2vec.empty()) {
    write_word2vec(model, types, word2vec);
    summary.push_back(fmt::format("Wrote {}: {}", request.word2vec.string(), vectors));
  }
  if (!request.projector.empty()) {
    write_projector(model, types, projector);
    summary.push_back(fmt::format("Wrote {}: {}", request.projector.string(), vectors));
  }
  if (!page.empty()) {
    const Map map = make_map(place, model, types, request.map_settings);
    write_file(page, {map_page(model, map, fs::canonical(request.model).filename().string())});
    summary.push_back(fmt::format("Wrote {}: {}", request.map.string(), describe_points(model, map)));
    for (std::string& remark : remarks_on(model, map)) summary.push_back(std::move(remark));
  }
  files.commit();
  for (const std::string& line : summary) place.reporter.note(line);
}

}  // namespace carl
