#include "tools/server/server.h"

#include <fmt/format.h>

#include "tools/server/http.h"
#include "tools/server/routes.h"

namespace carl::server {
namespace {

HttpServer::Options http_options(const ServerOptions& options) {
  constexpr int kLastPort = 65'535;
  constexpr double kLongestTimeLimit = 3600;
  if (options.port < 0 || options.port > kLastPort)
    throw InputError(fmt::format("--port must be from 0 to {}", kLastPort));
  const bool is_in_range = options.time_limit > 0 && options.time_limit <= kLongestTimeLimit;
  if (!is_in_range)
    throw InputError(fmt::format("--time-limit must be above 0, and at most {} seconds", kLongestTimeLimit));
  return {options.access.host, options.port, thread_count({.threads = options.threads}),
          std::chrono::duration<double>(options.time_limit)};
}

}  // namespace

Server::Server(const ServerOptions& options, const std::function<std::shared_ptr<const Engine>()>& open,
               Reporter* reporter)
    : access_(options.access) {
  const HttpServer::Options http = http_options(options);
  replace(open(), reporter);
  http_ = std::make_unique<HttpServer>(http, [this](const RequestHead& head) {
    const std::scoped_lock lock(changing_);
    return route(head, access_, {model_, is_stale_});
  });
}

Server::~Server() = default;

std::string Server::url() const {
  return fmt::format("http://{}:{}/", access_.shown_host(), http_->port());
}

void Server::replace(std::shared_ptr<const Engine> engine, Reporter* reporter) {
  auto other = std::make_shared<const ServedModel>(std::move(engine), reporter);
  const std::scoped_lock lock(changing_);
  model_.swap(other);  // so the old one is freed after the lock
  is_stale_ = false;
}

void Server::mark_stale() {
  const std::scoped_lock lock(changing_);
  is_stale_ = true;
}

}  // namespace carl::server
