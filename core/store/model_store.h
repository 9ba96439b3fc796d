// The model folder. docs/reference/model-folder.md describes its files.
#pragma once

#include <filesystem>

#include "core/io/stored_indexes.h"
#include "core/model/model.h"
#include "core/store/destination.h"

namespace carl {

inline constexpr int kModelFormat = 6;

/// Stands for a type in the names of the files that turn sentence vectors into features. No type has a
/// hyphen.
inline constexpr const char* kSentenceStem = "all-texts";

/// In state/, after the name of a column's file; see write_column.
inline constexpr const char* kPagesSuffix = ".pages";
inline constexpr const char* kRecordsFile = "records.bin";

/// The folder appears whole or not at all, and may be the one that the model came from. Files that a user put
/// beside an earlier model stay. `origin` is any text that tells the run which made the model.
void save_model(const Model& model, const std::filesystem::path& folder, std::string_view origin = {},
                int threads = 1);

/// Throws InputError for a folder that is not a model, is damaged, or has a newer format.
Model load_model(const std::filesystem::path& folder, int threads = 1);

/// A model, and the files in which most of it still lies.
struct MappedModel {
  Model model;
  MappedFiles files;
};
/// The same, but it reads and checks the large files only as far as they are used. So any use of the model
/// may throw DamagedBlock. It stays whole if the folder is replaced.
MappedModel map_model(const std::filesystem::path& folder, int threads = 1,
                      Mapping mapping = Mapping::shared);
/// Like load_model, but only with its settings, nodes, edges and records, and with no check of
/// the files' checksums.
Model load_network(const std::filesystem::path& folder);

/// What save_model was given as `origin`; empty unless the folder holds a model that is whole.
std::string model_origin(const std::filesystem::path& folder);
/// The same without that check, for a model that has just been loaded or saved.
std::string stated_origin(const std::filesystem::path& folder);

/// Differs between folders whose models differ. Empty for a model of format 1, and where there is none.
std::string model_stamp(const std::filesystem::path& folder);

}  // namespace carl
