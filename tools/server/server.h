// The pages and the JSON interface of one model, for carl_serve and for Python. See
// docs/reference/serving.md.
#pragma once

#include <mutex>

#include "core/api/carl.h"
#include "tools/server/access.h"

namespace carl::server {

class HttpServer;
class ServedModel;

inline constexpr int kUsualPort = 8765;

struct ServerOptions {
  AccessOptions access{};
  int port = kUsualPort;   ///< 0 for any that is free
  int threads = 0;         ///< how many requests run side by side; 0 for one on each core
  double time_limit = 10;  ///< in seconds, for one request
};

/// It answers on threads of its own until it is destroyed, which lets the requests that have begun finish.
class Server {
 public:
  /// `open` gives the model, once the options are found good. Throws InputError if they are not, or if the
  /// port is taken.
  Server(const ServerOptions& options, const std::function<std::shared_ptr<const Engine>()>& open,
         Reporter* reporter);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] std::string url() const;

  /// Prepares another model on the caller's thread, and gives it to all later requests.
  void replace(std::shared_ptr<const Engine> engine, Reporter* reporter);
  /// Until the next `replace`, the health check says that a newer model could not be loaded.
  void mark_stale();

 private:
  Access access_;
  std::mutex changing_;
  std::shared_ptr<const ServedModel> model_;
  bool is_stale_ = false;
  std::unique_ptr<HttpServer> http_;
};

}  // namespace carl::server
