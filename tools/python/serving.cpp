#include "tools/python/serving.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "tools/server/server.h"

namespace carl::python {
namespace {

/// Its threads never call Python.
class RunningServer {
 public:
  RunningServer(const Engine& engine, const std::string& host, const std::vector<std::string>& public_names,
                const std::string& token, bool no_token, int port, int threads, double time_limit,
                nb::handle watcher)
      : engine_(nb::find(engine)) {
    const server::ServerOptions options{{host, public_names, token, no_token}, port, threads, time_limit};
    const auto borrow = [&] { return std::shared_ptr<const Engine>(&engine, [](const Engine*) {}); };
    server_ = watched(
        watcher, [&](Reporter* told) { return std::make_unique<server::Server>(options, borrow, told); });
    url_ = server_->url();
  }

  [[nodiscard]] const std::string& url() const { return url_; }

  void stop() {
    const nb::object engine = std::move(engine_);
    std::unique_ptr<server::Server> server = std::move(server_);
    const nb::gil_scoped_release released;
    server.reset();
  }

 private:
  nb::object engine_;  ///< keeps it alive
  std::unique_ptr<server::Server> server_;
  std::string url_;
};

}  // namespace

void bind_server(nb::module_& module) {
  nb::class_<RunningServer>(module, "Server")
      .def(nb::init<const Engine&, const std::string&, const std::vector<std::string>&, const std::string&,
                    bool, int, int, double, nb::handle>())
      .def("url", &RunningServer::url)
      .def("stop", &RunningServer::stop);
}

}  // namespace carl::python
