// Requests to the Hugging Face hub, under the environment variables that its own client follows.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/run/reporter.h"

namespace carl {

std::string hub_address();
std::filesystem::path hub_cache();
bool is_hub_offline();

struct HubReply {
  /// The first value that any reply on the way gives under this name in lower case, or an empty string.
  [[nodiscard]] std::string header(const std::string& name) const;

  long status = 0;
  std::multimap<std::string, std::string> headers;
  std::string bytes;
};

/// The hub gave no answer at all.
struct HubUnreachable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Wanting { headers, bytes };

/// Follows redirections, and tries again after a fault that may pass, such as HTTP 429 or 503.
HubReply ask_hub(const std::string& url, Wanting wanting, const std::string& stage, Reporter& reporter);

}  // namespace carl
