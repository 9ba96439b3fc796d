// A request in JSON, from a line of standard input or over HTTP. docs/reference/serving.md describes them.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/api/carl.h"
#include "core/text/json.h"

namespace carl {

inline constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();

/// A request's object. A field that is absent or null gives nothing, and one of the wrong kind an InputError.
class Request {
 public:
  struct Fields;

  explicit Request(Fields& fields) : fields_(&fields) {}

  std::optional<std::string> text(const std::string& name);
  /// A string, or a number as one.
  std::optional<std::string> scalar(const std::string& name);
  std::optional<std::int64_t> whole(const std::string& name, std::int64_t min, std::int64_t max = kNoLimit);
  std::optional<bool> flag(const std::string& name);
  std::optional<std::vector<std::string>> list(const std::string& name);
  /// A list of strings, or one string as such a list.
  std::optional<std::vector<std::string>> texts(const std::string& name);
  std::optional<std::vector<std::pair<std::string, std::string>>> pairs(const std::string& name);
  /// The field "new": an object or a list of them.
  std::optional<std::vector<Engine::NewNode>> new_nodes();
  /// The field "paper", the field "papers" or, if the request is itself a paper's record, all
  /// that has not been asked for. So this is asked last. Null if there are none.
  std::shared_ptr<const Frame> papers();
  /// Throws InputError if there is a field that has not been asked for.
  void check_rest() const;

 private:
  Fields* fields_;
};

/// The records of a request: its nodes, or else its papers, which are read with these settings.
Engine::Records records_of(std::optional<std::vector<Engine::NewNode>> nodes,
                           const std::shared_ptr<const Frame>& papers, const Dataset& settings);

struct Reply {
  enum class Outcome { answered, bad_request, failed };

  Json body = Json::object();
  Outcome outcome = Outcome::answered;
};

/// `answer` gives the reply's object. The request's "id" and the notes are added to it, and a std::exception
/// becomes its "error".
Reply reply_to(std::string_view request, const Notes& notes, const std::function<Json(Request&)>& answer);

}  // namespace carl
