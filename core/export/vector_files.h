// Vectors as text. Numbers have the fewest digits that read back as the same float.
#pragma once

#include <filesystem>

#include "core/model/model.h"

namespace carl {

/// TYPE:ID as one word. Each byte of `%`, white space, a control character or invalid UTF-8 is written as
/// %XX, so that decoding the key as a URL gives the id back.
std::string node_key(std::string_view type, std::string_view id);

void write_word2vec(const Model& model, std::span<const TypeId> types, const std::filesystem::path& path);

struct ProjectorFiles {
  std::filesystem::path vectors, metadata, config;
};

void write_projector(const Model& model, std::span<const TypeId> types, const ProjectorFiles& files);

}  // namespace carl
