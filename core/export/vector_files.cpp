#include "core/export/vector_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/io/output_file.h"
#include "core/model/node_facts.h"
#include "core/text/characters.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

bool is_blank(UChar32 character) {
  return character < 0 || u_isUWhiteSpace(character) || u_charType(character) == U_CONTROL_CHAR;
}

std::string key_of(const Model& model, NodeId node) {
  return node_key(model.types.name(model.types.type_of(node)), id_of(model, node));
}

/// The header, then a line a node. The text may be far larger than the model, so it goes out in pieces.
void write_table(const std::filesystem::path& path, std::string header, const NodeTypes& all,
                 std::span<const TypeId> types, const std::function<std::string(NodeId)>& line) {
  OutputFile file(path);
  std::string piece = std::move(header);
  for (const TypeId type : types) {
    for (NodeId node = all.first(type); node < all.end(type); ++node) {
      piece.append(line(node)).push_back('\n');
      if (piece.size() >= kPieceBytes) file.write(std::exchange(piece, {}));
    }
  }
  file.write(piece);
  file.flush();
}

}  // namespace

std::string node_key(std::string_view type, std::string_view id) {
  std::string key = fmt::format("{}:", type);
  for_each_character(id, [&](UChar32 character, std::string_view bytes) {
    if (character == '%' || is_blank(character)) {
      for (const unsigned char byte : bytes) key += fmt::format("%{:02X}", byte);
    } else {
      key += bytes;
    }
  });
  return key;
}

void write_word2vec(const Model& model, std::span<const TypeId> types, const std::filesystem::path& path) {
  Index count = 0;
  for (const TypeId type : types) count += model.types.count(type);
  write_table(path, fmt::format("{} {}\n", count, model.vectors.cols()), model.types, types,
              [&](NodeId node) {
                return fmt::format("{} {}", key_of(model, node), fmt::join(model.vectors.row(node), " "));
              });
}

void write_projector(const Model& model, std::span<const TypeId> types, const ProjectorFiles& files) {
  write_table(files.vectors, "", model.types, types,
              [&](NodeId node) { return fmt::format("{}", fmt::join(model.vectors.row(node), "\t")); });
  const std::vector<NodeHistory> histories = node_histories(model);
  write_table(files.metadata, "name\ttype\tkey\tyear\tnew\n", model.types, types, [&](NodeId node) {
    const std::optional<int> year = histories[node].last_year();
    return fmt::format("{}\t{}\t{}\t{}\t{}", tsv_cell(name_of(model, node)),
                       model.types.name(model.types.type_of(node)), key_of(model, node),
                       year ? std::to_string(*year) : "", is_new(model, node) ? "yes" : "no");
  });
  write_file(files.config,
             {fmt::format("embeddings {{\n  tensor_name: \"CARL\"\n  tensor_path: \"{}\"\n"
                          "  metadata_path: \"{}\"\n}}\n",
                          files.vectors.filename().string(), files.metadata.filename().string())});
}

}  // namespace carl
