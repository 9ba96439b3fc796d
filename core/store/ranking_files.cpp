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
  const std::vector<std::int32_t> rows(index.rows.values.begin(), index.rows.values.end());
  write_npy(stem + ".rows.npy", rows, std::ssize(rows), 1);
  write_file(stem + ".counts", {{reinterpret_cast<const char*>(index.counts.data()), index.counts.size()}});
}

WordIndex read_index(const std::string& stem, Index nodes) {
  WordIndex index{read_escaped(stem + ".txt")};
  for (const std::int32_t size : read_npy_integers(stem + ".sizes.npy")) {
    require(size > 0, stem + ".sizes.npy");
    index.rows.offsets.push_back(index.rows.offsets.back() + size);
  }
  require(index.rows.size() == std::ssize(index.words), stem + ".sizes.npy");
  const std::vector<std::int32_t> rows = read_npy_integers(stem + ".rows.npy");
  require(std::ssize(rows) == index.rows.offsets.back() &&
              std::ranges::all_of(rows, [&](std::int32_t row) { return row >= 0 && row < nodes; }),
          stem + ".rows.npy");
  index.rows.values.resize(rows.size());
  std::ranges::transform(rows, index.rows.values.begin(), [](std::int32_t row) { return Row{row}; });
  const std::string counts = read_whole_file(stem + ".counts");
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

void write_ranking_files(const Model& model, const fs::path& state) {
  for (const TypeId type : model.text_types) {
    const std::string stem = state / model.types.name(type);
    write_index(model.indexes[type].names, stem + ".name_words");
    write_index(model.indexes[type].texts, stem + ".text_words");
  }
  write_file(state / kScorersFile, {json_text(json_of(model.scorers, model)), "\n"});
}

std::vector<TextIndex> read_word_indexes(const fs::path& state, const Model& model) {
  std::vector<TextIndex> indexes(model.types.size());
  for (const TypeId type : model.text_types) {
    const std::string stem = state / model.types.name(type);
    indexes[type] = {read_index(stem + ".name_words", model.types.count(type)),
                     read_index(stem + ".text_words", model.types.count(type))};
  }
  return indexes;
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
