#pragma once

#include <filesystem>

#include "core/model/records.h"

namespace carl {

/// Notices an id that is given to a second person, as when two files both number their authors from 1.
/// docs/reference/identity.md describes the rule.
class AuthorIds {
 public:
  /// The mentions that the table has now count as a model's. It must outlive this.
  explicit AuthorIds(const MentionTable& table);

  /// Takes in the mentions that the table has gained from this file.
  void catch_up(const std::filesystem::path& file);

  /// An earlier mention with the author's id, if the author's name fits none of those. Otherwise null.
  [[nodiscard]] const Mention* other_bearer(const Mention& author, const std::filesystem::path& file) const;

 private:
  const MentionTable& table_;
  int models_;
  TextMap<int, std::string_view> last_with_id_;
  std::vector<int> previous_;  ///< by mention, the one before it with the same id, or -1
  std::filesystem::path file_;
  int first_of_file_ = 0;
};

}  // namespace carl
