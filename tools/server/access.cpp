#include "tools/server/access.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "core/api/carl.h"
#include "core/text/strings.h"
#include "tools/server/http.h"

namespace carl::server {
namespace {

constexpr std::size_t kLeastTokenLength = 16;

/// Without its port, and without the brackets around an IPv6 address.
std::string host_name(const std::string& authority) {
  if (authority.starts_with('[')) return in_small_letters(authority.substr(1, authority.find(']') - 1));
  const bool has_port = std::ranges::count(authority, ':') == 1;
  return in_small_letters(has_port ? authority.substr(0, authority.find(':')) : authority);
}

std::string name_of_this_machine() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// Its time does not tell how much of a guess was right.
bool is_the_secret(std::string_view guess, std::string_view secret) {
  unsigned difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); ++i)
    difference |= static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

void check_token_option(const AccessOptions& options, bool is_private) {
  if (options.token.empty()) {
    if (is_private || options.no_token) return;
    throw InputError(
        "other machines could reach this server, so it needs a token. Set one, as with "
        "`export CARL_TOKEN=$(openssl rand -hex 16)`, or give --no-token to let anyone read the model");
  }
  if (options.no_token) throw InputError("there is a token, and also --no-token; give only one");
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (options.token.size() < kLeastTokenLength || !std::ranges::all_of(options.token, is_visible))
    throw InputError(
        fmt::format("a token must have at least {} ASCII characters, and no spaces", kLeastTokenLength));
}

}  // namespace

Access::Access(const AccessOptions& options)
    : names_{"localhost", "127.0.0.1", "::1", host_name(options.host)},
      token_(options.token),
      shown_host_(options.host) {
  const bool is_local = is_loopback(options.host);
  check_token_option(options, is_local && options.public_names.empty());
  if (!is_local) names_.push_back(host_name(name_of_this_machine()));
  for (const std::string& name : options.public_names) {
    if (name.empty() || name.find_first_of("/* ") != std::string::npos)
      throw InputError(
          fmt::format("--allow-host takes one name such as carl.example.org, not '{:.80}'", name));
    names_.push_back(host_name(name));
  }
  if (options.host == "0.0.0.0" || options.host == "::") shown_host_ = name_of_this_machine();
  if (shown_host_.find(':') != std::string::npos) shown_host_ = '[' + shown_host_ + ']';
}

std::optional<Response> Access::check_site(const RequestHead& head) const {
  const std::string name = host_name(head.host);
  if (name != head.local_address && std::ranges::count(names_, name) == 0)
    return refusal(Status::forbidden,
                   fmt::format("this server does not go by the name '{:.80}'; see --allow-host", name));
  if (!head.origin) return {};
  const std::string origin = in_small_letters(*head.origin);
  const std::string host = in_small_letters(head.host);
  if (origin == "http://" + host || origin == "https://" + host) return {};
  return refusal(Status::forbidden,
                 "the request's Origin is not its Host; only the server's own pages may call it");
}

std::optional<Response> Access::check_token(const RequestHead& head) const {
  constexpr std::string_view kScheme = "bearer ";
  if (token_.empty()) return {};
  const bool has_scheme = in_small_letters(head.authorization).starts_with(kScheme);
  if (has_scheme && is_the_secret(std::string_view(head.authorization).substr(kScheme.size()), token_))
    return {};
  Response response =
      refusal(Status::unauthorized, "give the server's token, as `Authorization: Bearer TOKEN`");
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace carl::server
