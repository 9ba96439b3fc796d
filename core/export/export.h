// A model's vectors for other programs, and its map for people. docs/export.md describes the files.
#pragma once

#include <filesystem>

#include "core/export/map.h"

namespace carl {

struct ExportRequest {
  std::filesystem::path model;
  /// An output with an empty path is not written.
  std::filesystem::path word2vec, projector, map;
  std::vector<std::string> types;  ///< none means all
  MapSettings map_settings;
};

/// Writes every output or none, and notes what each holds. Throws InputError, before any work, for a
/// destination that cannot be written or that is part of a model.
void export_model(const Workplace& place, const ExportRequest& request);

}  // namespace carl
