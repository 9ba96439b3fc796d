// Requests and responses, in terms of no HTTP library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace carl::server {

/// What comes before a request's body.
struct RequestHead {
  std::string method;  ///< GET stands for HEAD too
  std::string path;    ///< without any query
  std::string host, authorization;
  std::optional<std::string> origin;
  std::string local_address;  ///< at which the request arrived
};

enum class Status : unsigned {
  ok = 200,
  accepted = 202,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  content_too_large = 413,
  header_too_large = 431,
  internal_error = 500,
  unavailable = 503,
};

struct Response {
  Status status = Status::ok;
  std::string body;
  std::string_view content_type = "application/json";
  std::vector<std::pair<std::string_view, std::string>> headers{};
};

/// With the message as the "error" of a JSON object.
Response refusal(Status status, const std::string& message);

/// Answers a request from its body, on a worker's thread. It calls `poll` often, which throws once the
/// request's time is up.
using Job = std::function<Response(const std::string& body, const std::function<void()>& poll)>;

/// Decides from the head alone, so that a refusal reads no body and waits for no worker. It must be quick.
using Router = std::function<std::variant<Response, Job>(const RequestHead&)>;

}  // namespace carl::server
