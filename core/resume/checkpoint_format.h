// A checkpoint on the disk: a mark, a format number, named entries, and a CRC-32 of all before it.
#pragma once

#include <fstream>
#include <map>

#include "core/io/output_file.h"
#include "core/run/checkpoints.h"

namespace carl {

inline constexpr std::uint32_t kCheckpointFormat = 2;

/// Whether it is a file that starts as a checkpoint does, whatever its format or condition.
bool is_checkpoint(const std::filesystem::path& path);

/// Every method throws std::system_error if the file cannot be written.
class CheckpointWriter : public Archive {
 public:
  explicit CheckpointWriter(const std::filesystem::path& path);

  void add_text(const std::string& name, std::string text);
  void add_part(const std::string& part, const Checkpoints::State& state);
  /// Ends the file and flushes it to the disk.
  void finish();

 private:
  [[nodiscard]] bool restores() const override { return false; }
  void begin(const std::string& name, Index bytes) override;
  void transfer(std::span<std::byte> bytes) override;

  OutputFile file_;
  std::string prefix_;
  std::uint32_t checksum_ = 0;
};

/// Every method throws InputError for a file that is not a checkpoint, is damaged, or has a newer format.
class CheckpointReader : public Archive {
 public:
  explicit CheckpointReader(std::filesystem::path path);

  /// Each entry can be taken once.
  std::string take_text(const std::string& name);
  void take_part(const std::string& part, const Checkpoints::State& state);
  [[nodiscard]] bool holds(const std::string& part) const;
  [[nodiscard]] std::uint32_t format() const { return format_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  struct Entry {
    Index offset = 0;
    Index bytes = 0;
  };

  [[nodiscard]] bool restores() const override { return true; }
  void begin(const std::string& name, Index bytes) override;
  void transfer(std::span<std::byte> bytes) override;
  void list_entries(Index end);
  [[noreturn]] void fail(const std::string& why) const;

  std::filesystem::path path_;
  std::ifstream file_;
  std::uint32_t format_ = 0;
  std::string prefix_;
  std::map<std::string, Entry> entries_;
};

}  // namespace carl
