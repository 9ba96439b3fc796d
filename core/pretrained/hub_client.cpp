#include "core/pretrained/hub_client.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <thread>

#include "core/io/whole_file.h"
#include "core/text/home.h"
#include "core/text/strings.h"
#include "encoder/tokeniser.h"
#include "sampler/interruption.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// The first of these variables that is set and not empty.
std::string variable(std::initializer_list<const char*> names, const std::string& otherwise = "") {
  for (const char* name : names) {
    const char* const value = std::getenv(name);
    if (value == nullptr || *value == '\0') continue;
    return with_home(value);
  }
  return otherwise;
}

bool is_on(std::initializer_list<const char*> names) {
  const std::string value = fold(variable(names));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

fs::path hub_home() {
  return variable({"HF_HOME"},
                  variable({"XDG_CACHE_HOME"}, variable({"HOME"}, ".") + "/.cache") + "/huggingface");
}

std::string hub_token() {
  if (is_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return "";
  const fs::path file = variable({"HF_TOKEN_PATH"}, hub_home() / "token");
  return one_line(variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"},
                           fs::is_regular_file(file) ? read_whole_file(file) : ""));
}

/// Empty to leave the choice to libcurl. A package's own copy of that looks where its builder kept them.
std::string certificates_file(CURL* curl) {
  std::string named = variable({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"});
  if (!named.empty()) return named;
  const char* built_in = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &built_in);
  std::error_code unreadable;
  if (built_in == nullptr || fs::exists(built_in, unreadable)) return "";
  // Those of Debian, Red Hat and SUSE.
  for (const char* file :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    if (fs::exists(file, unreadable)) return file;
  }
  return "";
}

/// One request, through any redirections.
class Download {
 public:
  Download(const std::string& url, Wanting wanting, std::string stage, Reporter& reporter)
      : curl_(curl_easy_init(), curl_easy_cleanup), stage_(std::move(stage)), reporter_(&reporter) {
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl_.get(), option, value); };
    const long patience =
        std::max(std::strtol(variable({"HF_HUB_DOWNLOAD_TIMEOUT"}, "10").c_str(), nullptr, 10), 1L);
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_NOBODY, wanting == Wanting::headers ? 1L : 0L);
    set(CURLOPT_PROTOCOLS_STR, "https,http");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "carl");
    set(CURLOPT_CONNECTTIMEOUT, patience);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, patience);
    set(CURLOPT_WRITEFUNCTION, &Download::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &Download::receive_header);
    set(CURLOPT_HEADERDATA, this);
    if (const std::string authorities = certificates_file(curl_.get()); !authorities.empty())
      set(CURLOPT_CAINFO, authorities.c_str());
    if (const std::string token = hub_token();
        !token.empty()) {  // the library sends it to the first host alone
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, token.c_str());
    }
    result = curl_easy_perform(curl_.get());
    if (failure_) std::rethrow_exception(failure_);
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    if (shown_) reporter.progress(stage_, 1, "");
  }

  /// Whether the same request may do better later. A host that is not there is not waited for.
  [[nodiscard]] bool may_pass() const {
    constexpr long kTimeout = 408, kTooManyRequests = 429, kServerErrors = 500;
    if (result != CURLE_OK)
      return result == CURLE_PARTIAL_FILE || result == CURLE_RECV_ERROR || result == CURLE_GOT_NOTHING ||
             (result == CURLE_OPERATION_TIMEDOUT && reply.status > 0);
    return reply.status == kTimeout || reply.status == kTooManyRequests || reply.status >= kServerErrors;
  }

  CURLcode result = CURLE_OK;
  HubReply reply;

 private:
  static std::size_t receive_header(char* data, std::size_t /*one*/, std::size_t size, void* target) {
    const std::string_view line(data, size);
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
      static_cast<Download*>(target)->reply.headers.emplace(fold(line.substr(0, colon)),
                                                            trim(line.substr(colon + 1)));
    return size;
  }

  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* target) {
    constexpr curl_off_t kMegabyte = 1'000'000;
    Download& self = *static_cast<Download*>(target);
    try {
      self.reply.bytes.append(data, size);
      curl_off_t total = 0;
      curl_easy_getinfo(self.curl_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
      self.shown_ = total > kMegabyte && !is_on({"HF_HUB_DISABLE_PROGRESS_BARS"});
      if (self.shown_ && std::ssize(self.reply.bytes) < total) {
        self.reporter_->progress(self.stage_, static_cast<double>(self.reply.bytes.size()) / total,
                                 fmt::format("of {} MB", total / kMegabyte));
      }
      return size;
    } catch (...) {
      self.failure_ = std::current_exception();
      return 0;
    }
  }

  std::unique_ptr<CURL, void (*)(CURL*)> curl_;
  std::string stage_;
  Reporter* reporter_;
  bool shown_ = false;
  std::exception_ptr failure_;
};

/// As long as the reply asks, in Retry-After or in the t of RateLimit, and otherwise twice as long each time.
std::chrono::seconds pause_after(const HubReply& reply, int tries) {
  constexpr long kLongest = 300;
  std::string asked = reply.header("retry-after");
  const std::string limit = reply.header("ratelimit");
  if (const std::size_t at = limit.find("t="); asked.empty() && at != std::string::npos)
    asked = limit.substr(at + 2, limit.find(';', at) - at - 2);
  return std::chrono::seconds(is_number(asked) ? std::min(std::strtol(asked.c_str(), nullptr, 10), kLongest)
                                               : 1L << (tries - 1));
}

}  // namespace

std::string hub_address() {
  std::string address = variable({"HF_ENDPOINT"}, "https://huggingface.co");
  if (address.ends_with('/')) address.pop_back();
  return address;
}

fs::path hub_cache() {
  return variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hub_home() / "hub");
}

bool is_hub_offline() {
  return is_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
}

std::string HubReply::header(const std::string& name) const {
  const auto first = headers.lower_bound(name);
  return first != headers.end() && first->first == name ? first->second : "";
}

HubReply ask_hub(const std::string& url, Wanting wanting, const std::string& stage, Reporter& reporter) {
  constexpr int kMostTries = 5;
  constexpr std::chrono::milliseconds kMoment(100);
  for (int tries = 1;; ++tries) {
    Download download(url, wanting, stage, reporter);
    const bool has_answer = download.result == CURLE_OK;
    const std::string outcome =
        has_answer ? fmt::format("HTTP {}", download.reply.status) : curl_easy_strerror(download.result);
    if (has_answer && !download.may_pass()) return std::move(download.reply);
    if (!download.may_pass() || tries == kMostTries)
      throw HubUnreachable(fmt::format("cannot download {}: {}", url, outcome));
    const std::chrono::seconds pause = pause_after(download.reply, tries);
    reporter.note(
        fmt::format("The hub is busy or failing ({}), so CARL asks again in {} s", outcome, pause.count()));
    for (auto waited = 0 * kMoment; waited < pause; waited += kMoment) {
      allow_interruption();
      std::this_thread::sleep_for(kMoment);
    }
  }
}

}  // namespace carl
