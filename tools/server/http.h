// HTTP/1.1, over Boost.Beast. One thread moves the bytes of all connections, and workers do the jobs in the
// order in which they came. Only http.cpp sees the library, which is slow to compile.
#pragma once

#include <chrono>
#include <memory>

#include "tools/server/messages.h"

namespace carl::server {

/// An address or a name that this machine can listen at. Throws InputError if it is neither.
bool is_loopback(const std::string& host);

class HttpServer {
 public:
  struct Options {
    std::string host;
    int port = 0;  ///< 0 for any that is free
    int workers = 1;
    std::chrono::duration<double> time_limit{};  ///< of a job, with its wait for a worker
  };

  /// It listens once this returns. Throws InputError if it cannot.
  HttpServer(const Options& options, Router router);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Takes no more connections, and waits for the requests that have begun.
  ~HttpServer();

  [[nodiscard]] int port() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace carl::server
