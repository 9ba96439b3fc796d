// One model in the cache of the Hugging Face hub, which other programs share.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "core/pretrained/encoder_files.h"
#include "core/run/reporter.h"

namespace carl {

/// OWNER/MODEL, with nothing that could lead out of the cache.
bool is_hub_name(std::string_view name);

/// blobs/ holds the files under their hashes, snapshots/COMMIT/ links to them by name, and refs/main names
/// the commit. trees/COMMIT.json may list the model's files, and .no_exist/COMMIT/ marks some that it lacks.
class CachedModel {
 public:
  CachedModel(std::string name, Reporter& reporter);

  /// Nothing if the model has no such file. Downloads one that the cache lacks.
  std::optional<std::string> operator[](const std::string& file);

  /// From now on, asks the hub about the files that are marked as absent. False if that could change nothing.
  bool doubt_marks();
  /// Caches the downloads that came with no hash, once the files have proved to be whole.
  void keep_unchecked();

 private:
  [[nodiscard]] std::filesystem::path in_snapshot(const std::string& file) const;
  [[nodiscard]] std::filesystem::path mark_of_absence(const std::string& file) const;
  [[nodiscard]] std::optional<bool> is_listed(const std::string& file) const;
  [[nodiscard]] std::string checked(const std::string& file) const;
  std::optional<std::string> without_hub(const std::string& file, const std::string& why);
  std::optional<std::string> download(const std::string& file);
  void put(const std::filesystem::path& path,
           const std::function<void(const std::filesystem::path&)>& make) const;
  void put_bytes(const std::filesystem::path& path, std::string_view bytes) const;
  void put_file(const std::string& file, const std::string& hash, std::string_view bytes) const;

  std::string name_;
  Reporter* reporter_;
  std::filesystem::path folder_;
  std::string commit_;  ///< empty until the cache or the hub names it
  EncoderFiles unchecked_;
  std::string why_offline_;  ///< empty while the hub may be asked
  bool trusts_marks_ = true;
  bool has_used_mark_ = false;
  bool announced_ = false;
};

}  // namespace carl
