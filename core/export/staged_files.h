#pragma once

#include <list>

#include "core/io/output_file.h"

namespace carl {

/// Files that are written out of sight and then moved into place together. Without a commit, nothing is left.
class StagedFiles {
 public:
  /// Where to write what will become `destination`; that path ends in the same name. Throws InputError if the
  /// destination cannot be written, is part of any model, or clashes with an earlier one.
  std::filesystem::path add(const std::filesystem::path& destination);
  void commit();

 private:
  struct File {
    File(std::filesystem::path to, const std::filesystem::path& folder)
        : target(std::move(to)), scratch(folder) {}

    std::filesystem::path target;
    ScratchFolder scratch;
    std::filesystem::path staged;
  };

  std::list<File> files_;
};

}  // namespace carl
