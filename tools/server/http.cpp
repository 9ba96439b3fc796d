#include "tools/server/http.h"

#include <fmt/format.h>
#include <pthread.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <set>
#include <thread>

#include "core/api/carl.h"
#include "tools/server/bounds.h"

namespace carl::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;
using namespace std::chrono_literals;

/// A page may load only this server's own files, and no other site may frame it or read a reply.
constexpr std::pair<const char*, const char*> kSafetyHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

/// No std::exception, so that nothing takes it for a failure of the job.
struct TimeIsUp {};

/// An IPv4 address is preferred, as every client tries it.
asio::ip::address address_of(const std::string& host) {
  asio::io_context context;
  Error error;
  const auto found = tcp::resolver(context).resolve(host, "", tcp::resolver::passive, error);
  if (error || host.empty()) throw InputError(fmt::format("'{:.80}' is no address to listen at", host));
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint().address();
  }
  return found.begin()->endpoint().address();
}

std::string plain_address(const asio::ip::address& address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
  return address.to_string();
}

/// Nothing if the client has gone, or its time has run out.
std::optional<Response> refusal_of(const Error& error) {
  if (error == http::error::body_limit)
    return refusal(Status::content_too_large,
                   fmt::format("the request is longer than the limit of {} MB", kMostBodyBytes >> 20));
  if (error == http::error::header_limit || error == http::error::buffer_overflow)
    return refusal(Status::header_too_large,
                   fmt::format("the headers are longer than the limit of {} KB", kMostHeaderBytes >> 10));
  const bool is_of_http = error.category() == make_error_code(http::error::bad_method).category();
  if (!is_of_http || error == http::error::end_of_stream || error == http::error::partial_message) return {};
  return refusal(Status::bad_request, "this is not a request in plain HTTP: " + error.message());
}

/// While every core is busy, this thread then waits for its turn, and handles several connections at once.
/// Otherwise each arrival and each reply would interrupt a search. A system may refuse, which costs only
/// speed.
void take_turns_with_workers() {
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
}

class Connection;

/// What the connections share. Only `workers` is used from other threads.
struct Commons {
  Router router;
  Clock::duration time_limit;
  asio::thread_pool workers;
  std::set<Connection*> connections{};  ///< without those that were refused
  bool is_stopping = false;
};

/// Goes round: read the head, read the body, wait for the job, and write. Whatever waits on it keeps it
/// alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Commons& commons)
      : commons_(commons), socket_(std::move(socket)), timer_(socket_.get_executor()) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { commons_.connections.erase(this); }

  void start() {
    Error gone;
    socket_.set_option(tcp::no_delay(true), gone);  // NOLINT(bugprone-unused-return-value): it repeats `gone`
    local_address_ = plain_address(socket_.local_endpoint(gone).address());
    if (commons_.connections.size() >= kMostConnections)
      return respond(refusal(Status::unavailable,
                             fmt::format("the server is at its limit of {} connections", kMostConnections)));
    commons_.connections.insert(this);
    read_head();
  }

  /// A request that is on its way gets a moment to arrive.
  void close_soon_if_idle() {
    if (!is_idle()) return;
    after(200ms, [this] {
      if (is_idle()) return close();
      close_after(kTimeToTransfer);
    });
  }

 private:
  /// A handler that goes on with the next step.
  auto then(void (Connection::*step)(const Error&)) {
    return [self = shared_from_this(), step](const Error& error, std::size_t) { (*self.*step)(error); };
  }

  /// Replaces whatever was due. It does not keep the connection alive.
  void after(Clock::duration time, std::function<void()> action) {
    timer_.expires_after(time);
    timer_.async_wait(
        [weak = weak_from_this(), turn = ++timer_turn_, action = std::move(action)](const Error&) {
          const auto self = weak.lock();
          if (self && self->timer_turn_ == turn) action();
        });
  }

  void close_after(Clock::duration time) {
    after(time, [this] { close(); });
  }

  void close() {
    Error gone;
    socket_.close(gone);  // NOLINT(bugprone-unused-return-value): it repeats `gone`
  }

  [[nodiscard]] bool is_idle() const { return parser_ && !parser_->got_some(); }

  void read_head() {
    parser_.emplace();
    parser_->header_limit(kMostHeaderBytes);
    parser_->body_limit(kMostBodyBytes);
    close_after(kTimeToTransfer);
    if (commons_.is_stopping) close_soon_if_idle();
    http::async_read_header(socket_, buffer_, *parser_, then(&Connection::route));
  }

  [[nodiscard]] RequestHead head() const {
    const auto& request = parser_->get();
    const std::string target(request.target());
    RequestHead head{
        .method = request.method() == http::verb::head ? "GET" : std::string(request.method_string()),
        .path = target.substr(0, target.find('?')),
        .host = std::string(request[http::field::host]),
        .authorization = std::string(request[http::field::authorization]),
        .local_address = local_address_};
    if (request.count(http::field::origin) > 0) head.origin = std::string(request[http::field::origin]);
    return head;
  }

  void route(const Error& error) {
    if (error) return refuse(error);
    std::variant<Response, Job> routed = commons_.router(head());
    if (auto* const response = std::get_if<Response>(&routed)) return respond(std::move(*response));
    job_ = std::get<Job>(std::move(routed));
    if (!boost::beast::iequals(parser_->get()[http::field::expect], "100-continue")) return read_body({});
    static constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(kContinue), then(&Connection::read_body));
  }

  void read_body(const Error& error) {
    if (!error) http::async_read(socket_, buffer_, *parser_, then(&Connection::start_job));
  }

  /// The client gets its refusal on time, even if the job is still queued or is slow to notice.
  void start_job(const Error& error) {
    if (error) return refuse(error);
    after(commons_.time_limit, [this] { respond(too_late()); });
    // The connection is handed back, so that it ends on its own thread.
    asio::post(
        commons_.workers,
        [self = shared_from_this(), job = std::exchange(job_, {}), body = std::move(parser_->get().body()),
         deadline = timer_.expiry(), turn = timer_turn_,
         home = asio::prefer(socket_.get_executor(), asio::execution::outstanding_work.tracked)]() mutable {
          std::optional<Response> response = run(job, body, deadline);
          asio::post(home, [self = std::move(self), response = std::move(response), turn]() mutable {
            self->finish_job(turn, std::move(response));
          });
        });
  }

  /// Nothing if its time ran out.
  static std::optional<Response> run(const Job& job, const std::string& body,
                                     Clock::time_point deadline) try {
    const std::function<void()> poll = [deadline] {
      if (Clock::now() >= deadline) throw TimeIsUp();
    };
    poll();
    return job(body, poll);
  } catch (const TimeIsUp&) {
    return {};
  } catch (const std::exception& error) {
    return refusal(Status::internal_error, error.what());
  }

  void finish_job(std::uint64_t turn, std::optional<Response> response) {
    const bool was_refused = turn != timer_turn_;
    if (!was_refused) respond(response ? std::move(*response) : too_late());
  }

  [[nodiscard]] Response too_late() const {
    const double seconds = std::chrono::duration<double>(commons_.time_limit).count();
    return refusal(Status::unavailable, fmt::format("the request passed the time limit of {:g} s", seconds));
  }

  void refuse(const Error& error) {
    if (std::optional<Response> response = refusal_of(error)) respond(std::move(*response));
  }

  void respond(Response response) {
    const bool has_whole_request = parser_ && parser_->is_done();
    message_ = {};
    message_.result(static_cast<unsigned>(response.status));
    message_.keep_alive(has_whole_request && parser_->get().version() == message_.version() &&
                        parser_->keep_alive() && !commons_.is_stopping);
    message_.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : kSafetyHeaders) message_.set(name, value);
    for (const auto& [name, value] : response.headers) message_.set(name, value);
    if (response.status == Status::unavailable) message_.set(http::field::retry_after, "1");
    message_.content_length(response.body.size());
    const bool wants_head_alone = parser_ && parser_->get().method() == http::verb::head;
    if (!wants_head_alone) message_.body() = std::move(response.body);
    close_after(kTimeToTransfer);
    http::async_write(socket_, message_, then(&Connection::go_on));
  }

  void go_on(const Error& error) {
    if (error) return;
    const bool stays_open = message_.keep_alive();
    message_ = {};
    if (stays_open) return read_head();
    // To close with bytes unread would reset the connection, and the client might never see the reply.
    Error gone;
    socket_.shutdown(tcp::socket::shutdown_send, gone);  // NOLINT(bugprone-unused-return-value): likewise
    close_after(1s);
    discard_input({});
  }

  void discard_input(const Error& error) {
    buffer_.clear();
    if (!error) socket_.async_read_some(buffer_.prepare(kMostHeaderBytes), then(&Connection::discard_input));
  }

  Commons& commons_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  std::uint64_t timer_turn_ = 0;
  std::string local_address_;
  boost::beast::flat_buffer buffer_{4 * kMostHeaderBytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  Job job_;
  http::response<http::string_body> message_;
};

}  // namespace

bool is_loopback(const std::string& host) {
  return address_of(host).is_loopback();
}

class HttpServer::Listener {
 public:
  Listener(const Options& options, Router router)
      : commons_{std::move(router), std::chrono::duration_cast<Clock::duration>(options.time_limit),
                 asio::thread_pool(options.workers)} {
    try {
      acceptor_ = tcp::acceptor(context_, tcp::endpoint(address_of(options.host), options.port));
    } catch (const boost::system::system_error& error) {
      const bool is_taken = error.code() == asio::error::address_in_use;
      throw InputError(fmt::format("cannot listen at {}, port {}: {}{}", options.host, options.port,
                                   error.code().message(), is_taken ? "; choose another port" : ""));
    }
    port_ = acceptor_.local_endpoint().port();
    accept();
    thread_ = std::thread([this] { move_bytes(); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {  // NOLINT(bugprone-exception-escape): it could only be for want of memory
    asio::post(context_, [this] { stop(); });
    thread_.join();
    commons_.workers.join();
  }

  [[nodiscard]] int port() const { return port_; }

 private:
  /// A step that throws, as for want of memory, ends only its own connection.
  void move_bytes() {
    take_turns_with_workers();
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception&) {
        continue;
      }
    }
  }

  void accept() {
    if (commons_.is_stopping) return;
    acceptor_.async_accept([this](const Error& error, tcp::socket socket) {
      if (error) {
        pause_.expires_after(20ms);  // as when the process has no file to spare
        pause_.async_wait([this](const Error&) { accept(); });
        return;
      }
      accept();
      std::make_shared<Connection>(std::move(socket), commons_)->start();
    });
  }

  void stop() {
    commons_.is_stopping = true;
    acceptor_.close();
    for (Connection* connection : commons_.connections) connection->close_soon_if_idle();
  }

  Commons commons_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  int port_ = 0;
  std::thread thread_;
};

HttpServer::HttpServer(const Options& options, Router router)
    : listener_(std::make_unique<Listener>(options, std::move(router))) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const {
  return listener_->port();
}

}  // namespace carl::server
