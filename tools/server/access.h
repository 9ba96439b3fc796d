// Who may use the server.
#pragma once

#include "tools/server/messages.h"

namespace carl::server {

struct AccessOptions {
  std::string host = "127.0.0.1";           ///< to listen at
  std::vector<std::string> public_names{};  ///< by which clients may also reach it, as through a proxy
  std::string token{};
  bool no_token = false;  ///< lets other machines in without one
};

class Access {
 public:
  /// Throws InputError if other machines could get in with no token, and that was not asked for.
  explicit Access(const AccessOptions& options);

  /// Refuses a request that a page of another site has made a browser send.
  [[nodiscard]] std::optional<Response> check_site(const RequestHead& head) const;
  [[nodiscard]] std::optional<Response> check_token(const RequestHead& head) const;

  /// The name or address to put in a URL.
  [[nodiscard]] const std::string& shown_host() const { return shown_host_; }

 private:
  std::vector<std::string> names_;
  std::string token_;
  std::string shown_host_;
};

}  // namespace carl::server
