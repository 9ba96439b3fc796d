// An assignment as each conference system takes it.
#pragma once

#include "core/assign/assign.h"

namespace carl {

/// Beside OpenReview's upload.
inline constexpr const char* kOpenReviewScores = "upload-openreview-scores.csv";

struct UploadFormat {
  std::string_view system;
  const char* file;
  std::string_view needs;  ///< of each member, in words
  /// By which the system knows a member; empty if the committee's file does not give it.
  std::string (*key)(const Member&);
  std::string (*text)(const Round&, const Outcome&, std::span<const std::string> keys);

  /// Why the round cannot be uploaded in this format, or nothing.
  [[nodiscard]] std::optional<std::string> obstacle(const Round& round) const;
  /// Returns a sentence or two on what to do with the files.
  [[nodiscard]] std::string write(const Round& round, const Outcome& outcome,
                                  const std::filesystem::path& folder) const;
};

std::span<const UploadFormat> upload_formats();

/// By the system's name in any letter case, or null.
const UploadFormat* upload_format(std::string_view system);

}  // namespace carl
