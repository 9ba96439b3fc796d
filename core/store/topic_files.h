// A model's topics, as two files of its folder `state`.
#pragma once

#include <filesystem>

#include "core/io/mapped_file.h"
#include "core/model/model.h"

namespace carl {

inline constexpr const char* kTopicsFile = "topics.json";
inline constexpr const char* kSubtopicsFile = "subtopics.npy";

/// Nothing for a model that has none.
void write_topics(const Model& model, const std::filesystem::path& state);

/// Throws InputError if the files do not fit the types.
Topics read_topics(const NodeTypes& types, const std::shared_ptr<const MappedFile>& list,
                   const std::shared_ptr<const MappedFile>& subtopics);

}  // namespace carl
