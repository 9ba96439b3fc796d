#include "core/store/ranking_files.h"

#include <fmt/format.h>

#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/io/whole_file.h"
#include "core/store/string_files.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

void require(bool ok, const fs::path& path) {
  if (!ok) throw InputError(fmt::format("{} does not match the rest of the model", path.string()));
}

void write_index(const WordIndex& index, const std::string& stem) {
  write_escaped(stem + ".txt", index.words);
  std::vector<std::int32_t> sizes(index.words.size());
  for (Index word = 0; word < std::ssize(sizes); ++word)
    sizes[word] = static_cast<std::int32_t>(index.rows[word].size());
  write_npy(stem + ".sizes.npy", sizes, std::ssize(sizes), 1);
  const Index entries = std::ssize(index.rows.values);
  write_npy(stem + ".rows.npy",
            std::span(reinterpret_cast<const std::int32_t*>(index.rows.values.data()), entries), entries, 1);
  write_file(stem + ".counts", {{reinterpret_cast<const char*>(index.counts.data()), index.counts.size()}});
}

const std::shared_ptr<const MappedFile>& file_named(const MappedFiles& files, const std::string& name) {
  require(files.contains(name), name);
  return files.at(name);
}

WordIndex read_index(const MappedFiles& files, const std::string& stem, Index nodes) {
  const MappedNpy<std::int32_t> sizes(file_named(files, stem + ".sizes.npy"));
  WordIndex index{
      std::move(map_column(file_named(files, stem + ".txt"), {}, sizes.values.size(), Escapes::used).own())};
  for (const std::int32_t size : sizes.values.all()) {
    require(size > 0, stem + ".sizes.npy");
    index.rows.offsets.push_back(index.rows.offsets.back() + size);
  }
  const std::span<const Row> rows = MappedNpy<Row>(file_named(files, stem + ".rows.npy")).values.all();
  const auto is_a_node = [&](Row row) { return row >= 0 && row < nodes; };
  require(std::ssize(rows) == index.rows.offsets.back() && std::ranges::all_of(rows, is_a_node),
          stem + ".rows.npy");
  reserve_huge(index.rows.values, rows.size());
  index.rows.values.assign(rows.begin(), rows.end());
  const std::span<const std::uint8_t> counts =
      values_in<std::uint8_t>(file_named(files, stem + ".counts")).all();
  require(counts.size() == rows.size(), stem + ".counts");
  index.counts.assign(counts.begin(), counts.end());
  return index;
}

/// The place of an entry's name in a list of names.
template <class Names>
Index place_among(const Names& names, const Json& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw InputError(fmt::format("{} is not a name that it may hold", name.dump()));
  return found - names.begin();
}

}  // namespace

Json json_of(const Scorers& scorers, const Topology& network) {
  return json_array(scorers, [&](const Scorers::value_type& entry) {
    const auto& [kind, scorer] = entry;
    return Json{{"form", kFormNames[static_cast<int>(kind.form)]},
                {"from", network.types.name(kind.from)},
                {"to", network.types.name(kind.to)},
                {"relation", kind.arc ? arc_name(network, *kind.arc) : ""},
                {"rank", kRankNames[static_cast<int>(scorer.rank)]},
                {"features", scorer.features},
                {"weights", json_array(scorer.weights.values, json_float)},
                {"output", json_array(scorer.output, json_float)}};
  });
}

void drop_scorers_of_type(const std::string& type, Json& scorers) {
  std::erase_if(scorers.get_ref<Json::array_t&>(),
                [&](const Json& entry) { return entry.at("from") == type || entry.at("to") == type; });
}

Scorers scorers_of(const Json& json, const Topology& network) {
  std::vector<std::string> arcs(2 * network.relations.size());
  for (ArcId arc = 0; arc < std::ssize(arcs); ++arc) arcs[arc] = arc_name(network, arc);
  Scorers scorers;
  for (const Json& entry : json) {
    Scorer scorer{entry.at("features"),
                  {},
                  entry.at("output"),
                  static_cast<Rank>(place_among(kRankNames, entry.at("rank")))};
    scorer.weights = {1 + std::ssize(scorer.output), 1 + std::ssize(scorer.features), entry.at("weights")};
    if (std::ssize(scorer.weights.values) != scorer.weights.rows * scorer.weights.cols)
      throw InputError("a scorer's weights do not match its features");
    ListKind kind{static_cast<Form>(place_among(kFormNames, entry.at("form"))),
                  network.types.find(entry.at("from")), network.types.find(entry.at("to"))};
    if (!entry.at("relation").get<std::string>().empty()) kind.arc = place_among(arcs, entry.at("relation"));
    scorers[kind] = std::move(scorer);
  }
  return scorers;
}

std::vector<std::function<void()>> ranking_writers(const Model& model, const fs::path& state) {
  std::vector<std::function<void()>> writers;
  for (const TypeId type : model.text_types) {
    const std::string stem = state / model.types.name(type);
    writers.emplace_back(
        [&model, type, stem] { write_index(model.indexes[type].texts, stem + ".text_words"); });
    writers.emplace_back(
        [&model, type, stem] { write_index(model.indexes[type].names, stem + ".name_words"); });
  }
  writers.emplace_back([&model, state] {
    write_file(state / kScorersFile, {json_text(json_of(model.scorers, model)), "\n"});
  });
  return writers;
}

LazyVector<TextIndex> map_word_indexes(const MappedFiles& files, const Model& model) {
  const auto read = [files, types = model.types, text_types = model.text_types](Index begin, Index end) {
    std::vector<TextIndex> indexes(end - begin);
    for (const TypeId type : text_types) {
      if (type < begin || type >= end) continue;
      const std::string stem = "state/" + types.name(type);
      indexes[type - begin] = {read_index(files, stem + ".name_words", types.count(type)),
                               read_index(files, stem + ".text_words", types.count(type))};
    }
    return indexes;
  };
  return LazyVector<TextIndex>::in_file(model.types.size(), read);
}

Keywords::Postings postings_of(const Model& model, TypeId type, const MappedFiles& files) {
  const auto rows_of = [&](const char* suffix, WordIndex TextIndex::* field) {
    const std::string name = "state/" + model.types.name(type) + suffix;
    if (files.contains(name)) return MappedNpy<Row>(files.at(name)).values;
    return Checked<Row>::borrowing((model.indexes[type].*field).rows.values);
  };
  return {rows_of(".text_words.rows.npy", &TextIndex::texts),
          rows_of(".name_words.rows.npy", &TextIndex::names)};
}

Scorers read_scorers(const fs::path& state, const Topology& network, const std::function<void(Json&)>& edit) {
  const fs::path path = state / kScorersFile;
  const std::string text = read_whole_file(path);
  try {
    Json json = Json::parse(text);
    if (edit) std::for_each(json.begin(), json.end(), edit);
    return scorers_of(json, network);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace carl
