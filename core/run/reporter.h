// Installed with carl.h, so it includes nothing of ours.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace carl {

/// Where a long job says what it is doing. This one says nothing.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void note(const std::string& /*line*/) {}
  virtual void warn(const std::string& /*line*/) {}
  /// A fraction of 1 ends the stage.
  virtual void progress(const std::string& /*stage*/, double /*fraction*/, const std::string& /*detail*/) {}

  /// The work from now until the next call counts towards this stage's time. An empty name ends the last.
  virtual void stage(const std::string& /*name*/) {}

  /// The public interface calls this many times a second during long work, on the caller's thread. To stop
  /// the work, throw something that is no std::runtime_error.
  virtual void poll() {}

  /// An indented line of a summary, such as "  3 papers have no year". The words after the count are `one` or
  /// `many`, and then `rest`. A count of zero gives no line.
  void note_count(std::int64_t count, const std::string& one, const std::string& many,
                  const std::string& rest) {
    if (count > 0) note("  " + std::to_string(count) + ' ' + (count == 1 ? one : many) + ' ' + rest);
  }
};

/// Keeps what a command would print, for a reply.
class Notes : public Reporter {
 public:
  void note(const std::string& line) override { lines.push_back(line); }
  void warn(const std::string& line) override { lines.push_back(line); }

  std::vector<std::string> lines;
};

}  // namespace carl
