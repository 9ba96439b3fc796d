#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <functional>
#include "core/run/reporter.h"
#include "kernels/view.h"

namespace carl {

inline constexpr std::string_view kAdviceToSkip = " (data.skip_bad=true skips such records)";

/// What happens at a record that cannot be read: the run stops or, under data.skip_bad, goes on without it.
/// A fault of the whole file, such as its being cut short, is never skipped.
class BadRecords {
 public:
  explicit BadRecords(bool skip) : skip_(skip) {}
  /// One that only hands each record's line and cause on, to someone who knows of earlier ones.
  explicit BadRecords(std::function<void(Index, std::string_view)> hand_on) : hand_on_(std::move(hand_on)) {}

  /// Throws InputError with the file, line and cause, or counts the record.
  void add(const std::filesystem::path& file, Index line, std::string_view cause);
  /// Warns of the first few that were skipped, and of their count.
  void report(Reporter& reporter) const;

 private:
  bool skip_ = false;
  std::function<void(Index, std::string_view)> hand_on_;
  Index count_ = 0;
  std::string examples_;
};

}  // namespace carl
