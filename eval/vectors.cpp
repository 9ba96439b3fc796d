#include "eval/vectors.h"

#include <fmt/format.h>

#include "core/store/model_store.h"
#include "eval/leak.h"
#include "kernels/error.h"

namespace carl::eval {
namespace {

namespace fs = std::filesystem;

/// Vectors by id, wherever they lie.
struct Given {
  const std::vector<std::string>& ids;
  std::span<const float> values;
};

class Collector {
 public:
  Collector(const TestSet& test, Placement placement) : test_(test), placement_(placement) {}

  void from_folder(Group group, const fs::path& folder) {
    if (folder.empty()) {
      vectors_.lacking[group] =
          fmt::format("the tasks of a new {} need its vector; give a folder with {}", type_name(group),
                      group.source == Source::text ? "--new" : "--new-authors");
      return;
    }
    const fs::path path = folder / (type_name(group) + ".npy");
    const NamedVectors named = read_named_vectors(path);
    take(group, {{named.ids, named.vectors.values}}, named.vectors.cols, path.string());
  }

  void from_model(Group group, const Machine& machine, const Model& model, const std::string& name) {
    const TypeId type = model.types.find(type_name(group));
    const Given own{model.nodes[type].ids,
                    model.vectors.slice(model.types.first(type), model.types.count(type))};
    if (group.source == Source::past) return take(group, {own}, model.vectors.cols(), name);
    if (group.source == Source::text && !model.has_text(type)) {
      vectors_.lacking[group] = fmt::format(
          "the tasks of a new {} do not apply, as the model reads no text of it", type_name(group));
      return;
    }
    const auto [entry, added] = embedded_.try_emplace(group.source);
    if (added) {
      Reporter quiet;
      entry->second =
          embed({*machine.open(model.config), machine.threads, quiet}, model,
                group.source == Source::text ? test_.new_texts : test_.first_year, {}, placement_);
    }
    const NamedVectors& named = entry->second[type_name(group)];
    // A retrained model has the new authors already.
    take(group, {{named.ids, named.vectors.values}, own}, model.vectors.cols(), name);
  }

  Vectors finish() && { return std::move(vectors_); }

 private:
  [[nodiscard]] const std::string& type_name(Group group) const {
    return test_.split.past.types.name(group.type);
  }

  /// Where several sources have a node, the last counts.
  void take(Group group, std::initializer_list<Given> sources, Index dim, const std::string& origin) {
    if (dim == 0) throw InputError(fmt::format("the vectors of {} have no values", origin));
    if (const Index others = vectors_.of.empty() ? dim : vectors_.of.begin()->second.cols; others != dim)
      throw InputError(
          fmt::format("the vectors of {} have {} values, and the others have {}", origin, dim, others));
    const std::vector<std::string>& ids = test_.split.later.nodes[group.type].ids;
    const std::vector<Row> wanted = test_.rows(group);
    const Index first = test_.first_row(group);
    HostMatrix& matrix = vectors_.of[group] = HostMatrix::zeros(wanted.back() + 1 - first, dim);
    std::vector<Row> missing = wanted;
    for (const Given& given : sources) {
      const std::vector<Row> places = match_rows(ids, given.ids);
      for (const Row row : wanted) {
        if (places[row] >= 0)
          std::ranges::copy(given.values.subspan(places[row] * dim, dim), matrix.row(row - first).begin());
      }
      std::erase_if(missing, [&](Row row) { return places[row] >= 0; });
    }
    if (missing.empty()) return;
    throw InputError(
        fmt::format("{} has no vector for the {} '{}'; it lacks {} of the {} that the test needs", origin,
                    type_name(group), ids[missing.front()], missing.size(), wanted.size()));
  }

  const TestSet& test_;
  Placement placement_;
  Vectors vectors_;
  std::map<Source, VectorsByType> embedded_;
};

}  // namespace

Vectors read_vectors(const Machine& machine, const VectorFolders& folders, const TestSet& test,
                     Placement placement) {
  std::optional<Model> model;
  for (const fs::path& folder : {folders.new_authors, folders.new_texts, folders.past}) {
    model.reset();
    if (folder.empty() || !is_model_folder(folder)) continue;
    model = load_model(folder);
    refuse_if_it_saw_the_test(*model, folder.string(), test);
  }
  Collector collector(test, placement);
  for (const Group group : test.groups()) {
    const fs::path& of_new_nodes = group.source == Source::text ? folders.new_texts : folders.new_authors;
    const fs::path& folder = group.source == Source::past ? folders.past : of_new_nodes;
    if (model && folder.empty()) {
      collector.from_model(group, machine, *model, folders.past.string());
    } else {
      collector.from_folder(group, folder);
    }
  }
  Vectors vectors = std::move(collector).finish();
  vectors.model = std::move(model);
  return vectors;
}

Vectors vectors_of(const Machine& machine, const Model& model, const std::string& name, const TestSet& test,
                   Placement placement) {
  refuse_if_it_saw_the_test(model, name, test);
  Collector collector(test, placement);
  for (const Group group : test.groups()) collector.from_model(group, machine, model, name);
  return std::move(collector).finish();
}

}  // namespace carl::eval
