#pragma once

#include "core/assign/uploads.h"
#include "core/store/folder_lock.h"

namespace carl {

/// The folder of one round's files, which is locked while this lives, and is replaced whole.
class ResultFolder {
 public:
  /// Throws InputError if it cannot take the files, or if one of them would replace an input.
  ResultFolder(const std::filesystem::path& folder, std::span<const std::string> inputs);

  /// Returns a few sentences on what to do with the files.
  std::string write(const Round& round, const Outcome& outcome, const std::string& report,
                    const UploadFormat* upload, Reporter& reporter) const;

 private:
  std::filesystem::path folder_;
  std::optional<FolderLock> lock_;
};

}  // namespace carl
