#include "core/pretrained/hub_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/io/output_file.h"
#include "core/io/whole_file.h"
#include "core/pretrained/hub_client.h"
#include "core/pretrained/sentence_model.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// Commits and files are named by their hashes, and no other name from a server may enter a path.
bool is_hash(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The hub names a large file by its SHA-256, and a small one as git does.
std::string hash_like(std::string_view other, std::string_view bytes) {
  const bool large = other.size() != 40;
  const std::string framed = large ? "" : fmt::format("blob {}{}{}", bytes.size(), '\0', bytes);
  if (!large) bytes = framed;
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, large ? EVP_sha256() : EVP_sha1(), nullptr);
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(size), ""));
}

/// Empty if the reply has none under this name.
std::string hash_in(const HubReply& reply, const std::string& name) {
  for (auto [entry, end] = reply.headers.equal_range(name); entry != end; ++entry) {
    std::string value = entry->second;
    std::erase_if(value, [](char c) { return c == '"' || c == 'W' || c == '/'; });
    if (is_hash(value)) return value;
  }
  return "";
}

}  // namespace

bool is_hub_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  return std::ranges::count(name, '/') == 1 && std::ranges::all_of(name, is_plain) && name.front() != '.' &&
         name.front() != '/' && name.back() != '/' && name.find("..") == std::string_view::npos;
}

CachedModel::CachedModel(std::string name, Reporter& reporter)
    : name_(std::move(name)),
      reporter_(&reporter),
      folder_(hub_cache() / ("models--" + replaced(name_, "/", "--"))),
      why_offline_(is_hub_offline() ? "HF_HUB_OFFLINE is set" : "") {
  if (fs::is_regular_file(folder_ / "refs/main")) commit_ = trim(read_whole_file(folder_ / "refs/main"));
  if (!is_hash(commit_)) commit_.clear();
}

std::optional<std::string> CachedModel::operator[](const std::string& file) {
  if (!commit_.empty()) {
    if (fs::is_regular_file(in_snapshot(file))) return checked(file);
    const std::optional<bool> listed = is_listed(file);
    if (listed == false) return {};
    if (!listed && trusts_marks_ && fs::exists(mark_of_absence(file))) {
      has_used_mark_ = true;
      return {};
    }
  }
  if (!why_offline_.empty()) return without_hub(file, why_offline_);
  try {
    return download(file);
  } catch (const HubUnreachable& error) {
    if (commit_.empty() || !fs::is_regular_file(in_snapshot(kWeightsFile))) throw;
    why_offline_ = error.what();
    return without_hub(file, why_offline_);
  }
}

bool CachedModel::doubt_marks() {
  return std::exchange(trusts_marks_, false) && has_used_mark_ && why_offline_.empty();
}

void CachedModel::keep_unchecked() {
  for (const auto& [file, bytes] : std::exchange(unchecked_, {})) put_file(file, hash_like("", bytes), bytes);
}

fs::path CachedModel::in_snapshot(const std::string& file) const {
  return folder_ / "snapshots" / commit_ / file;
}

fs::path CachedModel::mark_of_absence(const std::string& file) const {
  return folder_ / ".no_exist" / commit_ / file;
}

/// Nothing if the cache has no list.
std::optional<bool> CachedModel::is_listed(const std::string& file) const {
  const fs::path path = folder_ / "trees" / (commit_ + ".json");
  if (!fs::is_regular_file(path)) return {};
  const nlohmann::json tree = nlohmann::json::parse(read_whole_file(path), nullptr, false);
  if (!tree.is_object() || !tree.contains("files")) return {};
  return tree["files"].contains(file);
}

/// The blob may itself be a link, to a shared file whose name is a hash of another kind.
std::string CachedModel::checked(const std::string& file) const {
  const fs::path link = in_snapshot(file);
  std::string bytes = read_whole_file(link);
  const std::string hash = fs::is_symlink(link) ? fs::read_symlink(link).filename() : "";
  if (is_hash(hash) && hash_like(hash, bytes) != hash) {
    throw InputError(
        fmt::format("its {} in the cache is cut short or damaged; delete {}, and it is downloaded again",
                    file, fs::canonical(link).string()));
  }
  return bytes;
}

/// An older client's snapshot_download leaves neither a list nor marks. A snapshot with weights is taken to
/// be whole.
std::optional<std::string> CachedModel::without_hub(const std::string& file, const std::string& why) {
  if (commit_.empty() || is_listed(file) == true || !fs::is_regular_file(in_snapshot(kWeightsFile)))
    throw InputError(
        fmt::format("{}, and the cache {} lacks its {}", why, folder_.parent_path().string(), file));
  reporter_->note(fmt::format("The cache has no {} of {}, so the model is taken to have none", file, name_));
  return {};
}

/// `make` writes the file out of sight, so that another program finds it whole or not at all.
void CachedModel::put(const fs::path& path, const std::function<void(const fs::path&)>& make) const {
  const ScratchFolder scratch(folder_ / "blobs");
  make(scratch.path() / "new");
  fs::create_directories(path.parent_path());
  fs::rename(scratch.path() / "new", path);
}

void CachedModel::put_bytes(const fs::path& path, std::string_view bytes) const {
  put(path, [&](const fs::path& staged) { write_file(staged, {bytes}); });
}

void CachedModel::put_file(const std::string& file, const std::string& hash, std::string_view bytes) const {
  const fs::path blob = folder_ / "blobs" / hash;
  put_bytes(blob, bytes);
  put(in_snapshot(file), [&](const fs::path& staged) {
    fs::create_symlink(blob.lexically_relative(in_snapshot(file).parent_path()), staged);
  });
  fs::remove(mark_of_absence(file));
}

std::optional<std::string> CachedModel::download(const std::string& file) {
  constexpr long kFound = 200, kUnauthorised = 401, kForbidden = 403, kMissing = 404;
  const std::string hub = hub_address();
  const auto request = [&](Wanting wanting) {
    return ask_hub(fmt::format("{}/{}/resolve/{}/{}", hub, name_, commit_.empty() ? "main" : commit_, file),
                   wanting, "downloading " + file, *reporter_);
  };
  const HubReply reply = request(Wanting::headers);  // some mirrors name hashes in no other reply
  if (reply.status == kMissing && !commit_.empty()) {
    // Any other 404, as from a proxy, may pass.
    if (reply.header("x-error-code") == "EntryNotFound") put_bytes(mark_of_absence(file), "");
    return {};
  }
  if (reply.status == kMissing || reply.status == kUnauthorised || reply.status == kForbidden) {
    throw InputError(fmt::format(
        "there is no such folder, and {} has no such model, or shows it only to an HF_TOKEN (HTTP {})", hub,
        reply.status));
  }
  const auto require_found = [&](long status) {
    if (status != kFound)
      throw std::runtime_error(fmt::format("cannot download {} of {}: HTTP {}", file, name_, status));
  };
  require_found(reply.status);
  if (!std::exchange(announced_, true))
    reporter_->note(fmt::format("Downloading {} into {}", name_, folder_.string()));
  if (commit_.empty()) {
    commit_ = hash_in(reply, "x-repo-commit");
    if (commit_.empty())
      throw std::runtime_error(hub + " does not answer as a model hub does: it names no commit");
    put_bytes(folder_ / "refs/main", commit_);
  }

  HubReply body = request(Wanting::bytes);
  require_found(body.status);
  std::string hash = hash_in(reply, "x-linked-etag");
  if (hash.empty()) hash = hash_in(reply, "etag");
  if (hash.empty()) return unchecked_[file] = std::move(body.bytes);
  if (hash_like(hash, body.bytes) != hash)
    throw std::runtime_error(
        fmt::format("{} of {} was damaged on its way, as its hash differs; try again", file, name_));
  put_file(file, hash, body.bytes);
  return std::move(body.bytes);
}

}  // namespace carl
