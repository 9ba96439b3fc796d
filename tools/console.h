#pragma once

#include <chrono>
#include <cstdio>

#include "core/api/carl.h"

namespace carl {

/// Notes go to the given stream. Warnings and progress go to standard error: progress as a bar on a terminal,
/// and elsewhere as a plain line every few seconds.
class Console : public Reporter {
 public:
  explicit Console(std::FILE* notes);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override;

  void note(const std::string& line) override;
  void warn(const std::string& line) override;
  void progress(const std::string& stage, double fraction, const std::string& detail) override;
  /// When the last stage ends, notes the seconds of each.
  void stage(const std::string& name) override;

  /// A line on standard error, in place of any bar. Unlike the rest, it may be called from any thread.
  void last_words(const std::string& line) const;

 private:
  void clear_bar();

  std::FILE* notes_;
  std::vector<std::pair<std::string, std::chrono::steady_clock::time_point>> stages_;  ///< and their starts
  bool terminal_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace carl
