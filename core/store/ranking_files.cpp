#include "core/store/ranking_files.h"

#include <fmt/format.h>

#include "core/io/json.h"
#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/io/whole_file.h"
#include "core/store/string_files.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScorersFile = "ranking.json";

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

Json json_of(const Model& model) {
  return json_array(model.scorers, [&](const Scorers::value_type& entry) {
    const auto& [kind, scorer] = entry;
    return Json{{"form", kFormNames[static_cast<int>(kind.form)]},
                {"from", model.types.name(kind.from)},
                {"to", model.types.name(kind.to)},
                {"signals", scorer.signals},
                {"weights", json_array(scorer.weights.values, json_float)},
                {"output", json_array(scorer.output, json_float)}};
  });
}

Scorers read_scorers(const fs::path& path, const NodeTypes& types) try {
  Scorers scorers;
  for (const auto& entry : nlohmann::json::parse(read_whole_file(path))) {
    const auto form = std::ranges::find(kFormNames, entry.at("form").get<std::string>());
    Scorer scorer{entry.at("signals"), {}, entry.at("output")};
    scorer.weights = {1 + std::ssize(scorer.output), 1 + std::ssize(scorer.signals), entry.at("weights")};
    require(form != kFormNames.end() &&
                std::ssize(scorer.weights.values) == scorer.weights.rows * scorer.weights.cols,
            path);
    const ListKind kind{static_cast<Form>(form - kFormNames.begin()), types.find(entry.at("from")),
                        types.find(entry.at("to"))};
    scorers[kind] = std::move(scorer);
  }
  return scorers;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace

void write_ranking_files(const Model& model, const fs::path& state) {
  for (const TypeId type : model.text_types) {
    const std::string stem = state / model.types.name(type);
    write_index(model.indexes[type].names, stem + ".name_words");
    write_index(model.indexes[type].texts, stem + ".text_words");
  }
  write_file(state / kScorersFile, {json_text(json_of(model)), "\n"});
}

void read_ranking_files(const fs::path& state, Model& model) {
  for (const TypeId type : model.text_types) {
    const std::string stem = state / model.types.name(type);
    model.indexes[type] = {read_index(stem + ".name_words", model.types.count(type)),
                           read_index(stem + ".text_words", model.types.count(type))};
  }
  model.scorers = read_scorers(state / kScorersFile, model.types);
}

}  // namespace carl
