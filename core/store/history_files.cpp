#include "core/store/history_files.h"

#include <fmt/format.h>

#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/model/public_rows.h"
#include "core/store/merges.h"
#include "core/store/string_files.h"
#include "kernels/error.h"

namespace carl {
namespace {

void require_match(bool ok, const std::string& path) {
  if (!ok) throw InputError(fmt::format("{} does not match the rest of the model", path));
}

void write_rows(const std::string& path, std::span<const Row> rows) {
  if (!rows.empty())
    write_npy(path, std::vector<std::int32_t>(rows.begin(), rows.end()), std::ssize(rows), 1);
}

std::vector<Row> read_rows(const std::string& path, Index count) {
  std::vector<Row> rows;
  if (!std::filesystem::exists(path)) return rows;
  for (const std::int32_t row : read_npy_integers(path)) {
    require_match(row >= 0 && row < count, path);
    rows.push_back(Row{row});
  }
  return rows;
}

void write_alias_rows(const std::string& stem, std::span<const AliasRow> aliases) {
  if (aliases.empty()) return;
  std::vector<std::int32_t> numbers;
  std::vector<std::string> names;
  for (const AliasRow& alias : aliases) {
    numbers.insert(numbers.end(), {static_cast<std::int32_t>(alias.row), alias.type, alias.successor});
    names.push_back(alias.name);
  }
  write_npy(stem + ".alias_rows.npy", numbers, std::ssize(aliases), 3);
  write_escaped(stem + ".alias_names", names);
}

}  // namespace

void write_history(const Model& model, const std::filesystem::path& folder) {
  std::vector<std::string> lines{"type\trow\tid\tnode"};
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const NodeSet& nodes = model.nodes[type];
    const std::string stem = folder / "state" / model.types.name(type);
    write_alias_rows(stem, nodes.alias_rows);
    if (type != model.outside) write_rows(stem + ".revised.npy", nodes.revised);
    write_rows(stem + ".sampled.npy", nodes.sampled);
    if (!nodes.sampled.empty()) write_npy(stem + ".first_vectors.npy", nodes.first_vectors);
    for (const AliasRow& alias : nodes.alias_rows) {
      lines.push_back(fmt::format("{}\t{}\t{}\t{}", model.types.name(type), alias.row, id_cell(alias.id),
                                  id_cell(successor_key(model, alias))));
    }
  }
  if (lines.size() > 1) write_lines(folder / kAliasRowsFile, lines);
}

void read_alias_rows(const std::filesystem::path& stem, Index count, NodeSet& nodes) {
  const std::string path = stem.string() + ".alias_rows.npy";
  const std::vector<std::int32_t> numbers = read_npy_integers(path);
  std::vector<std::string> names = read_escaped(stem.string() + ".alias_names");
  require_match(std::ssize(names) == count && std::ssize(numbers) == 3 * count, path);
  const Index rows = std::ssize(nodes.ids);
  Index kept = 0;
  for (Index row = 0; row < rows; ++row) {
    const Index next = row - kept;
    if (next < count && numbers[3 * next] == row) {
      nodes.alias_rows.push_back({.row = row,
                                  .id = std::move(nodes.ids[row]),
                                  .name = std::move(names[next]),
                                  .type = numbers[(3 * next) + 1],
                                  .successor = Row{numbers[(3 * next) + 2]}});
      continue;
    }
    if (kept != row) nodes.ids[kept] = std::move(nodes.ids[row]);
    ++kept;
  }
  require_match(rows - kept == count, path);
  nodes.ids.resize(kept);
}

void read_history(const std::filesystem::path& state, Model& model) {
  for (TypeId type = 0; type < model.types.size(); ++type) {
    NodeSet& nodes = model.nodes[type];
    const std::string stem = state / model.types.name(type);
    for (const AliasRow& alias : nodes.alias_rows) {
      const bool has_type = alias.type >= 0 && alias.type < model.types.size();
      require_match(has_type && alias.successor >= kNoRow && alias.successor < model.types.count(alias.type),
                    stem + ".alias_rows.npy");
    }
    nodes.revised = read_rows(stem + ".revised.npy", model.types.count(type));
    nodes.sampled = read_rows(stem + ".sampled.npy", model.types.count(type));
    if (nodes.sampled.empty()) continue;
    const HostMatrix& first = nodes.first_vectors = read_npy(stem + ".first_vectors.npy");
    require_match(first.rows == std::ssize(nodes.sampled) && first.cols == model.vectors.cols(),
                  stem + ".first_vectors.npy");
  }
}

}  // namespace carl
