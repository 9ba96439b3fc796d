#include "tools/server/routes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/requests/answers.h"
#include "tools/requests/hit_json.h"
#include "tools/server/bounds.h"
#include "tools/server/pages.h"

namespace carl::server {
namespace {

Json get_health(const Serving& serving) {
  return {{"status", "ok"}, {"stamp", serving.model->stamp()}, {"stale", serving.is_stale}};
}

Response get_model(const ServedModel& model) {
  return {.body = model.outline()};
}

Response get_topics(const ServedModel& model) {
  return {.body = model.topics()};
}

Response get_map(const ServedModel& model) {
  if (const std::string* const data = model.map()) return {.body = *data};
  return {.status = Status::accepted, .body = R"({"status":"preparing"})", .headers = {{"Retry-After", "1"}}};
}

template <class T>
T required(std::optional<T> field, std::string_view name) {
  if (!field) throw InputError(fmt::format("the request needs \"{}\"", name));
  return std::move(*field);
}

std::vector<std::string> asked_nodes(Request& request) {
  std::optional<std::vector<std::string>> nodes = request.texts("nodes");
  request.check_rest();
  if (nodes && std::ssize(*nodes) > kMostNodes)
    throw InputError(fmt::format("\"nodes\" may have at most {} entries", kMostNodes));
  return required(std::move(nodes), "nodes");
}

Json post_search(const ServedModel& model, Request& request, Reporter& notes) {
  return answer_search(model.engine(), {.most_results = kMostResults}, request, notes);
}

Json post_pairs(const ServedModel& model, Request& request, Reporter& notes) {
  return answer_pairs(model.engine(), {.most_results = kMostResults}, request, notes);
}

Json post_embed(const ServedModel& model, Request& request, Reporter& notes) {
  return answer_embedding(model.engine(), {}, request, notes);
}

Json json_of_list(const Engine::Profile::List& list) {
  Json json{{"heading", list.heading},
            {"relation", list.relation.empty() ? Json() : Json(list.relation)},
            {"type", list.type},
            {"count", list.count},
            {"nodes", json_array(list.nodes, json_of_description)}};
  if (list.relation.empty()) json["shared"] = list.shared;
  return json;
}

Json json_of_activity(const Engine::Profile::Activity& activity) {
  return {{"year", or_null(activity.year)}, {"topic", activity.topic}, {"count", activity.count}};
}

Json post_node(const ServedModel& model, Request& request, Reporter& notes) {
  const std::optional<std::string> node = request.text("node");
  const std::int64_t k = request.whole("k", 0, kMostResults).value_or(10);
  const std::int64_t skip = request.whole("skip", 0).value_or(0);
  request.check_rest();
  const Engine::Profile profile = model.engine().profile(required(node, "node"), k, skip, &notes);
  return {{"node", json_of_description(profile.node)},
          {"lists", json_array(profile.lists, json_of_list)},
          {"activity", json_array(profile.activity, json_of_activity)}};
}

Json post_nodes(const ServedModel& model, Request& request, Reporter& notes) {
  const auto describe = [&](const std::string& node) {
    try {
      return json_of_description(model.engine().describe(node, &notes));
    } catch (const InputError& error) {
      notes.note(error.what());
      return Json();
    }
  };
  return {{"nodes", json_array(asked_nodes(request), describe)}};
}

Json post_export(const ServedModel& model, Request& request, Reporter& notes) {
  const std::optional<std::string> format = request.text("format");
  std::vector<std::string> nodes = asked_nodes(request);
  for (std::string& node : nodes) {
    notes.poll();
    node = model.engine().find(node, &notes).node;
  }
  return {{"text", model.engine().bibliography(nodes, required(format, "format"))}};
}

Json post_topic(const ServedModel& model, Request& request, Reporter& /*notes*/) {
  const std::optional<std::string> topic = request.text("topic");
  request.check_rest();
  return model.topic(required(topic, "topic"));
}

using Get = Response (*)(const ServedModel&);
using Post = Json (*)(const ServedModel&, Request&, Reporter&);

/// All that need the token. What a user has typed travels in a POST, which a proxy does not log.
const std::map<std::string, std::variant<Get, Post>>& endpoints() {
  static const std::map<std::string, std::variant<Get, Post>> all{
      {"/api/search", post_search}, {"/api/pairs", post_pairs},  {"/api/embed", post_embed},
      {"/api/node", post_node},     {"/api/nodes", post_nodes},  {"/api/export", post_export},
      {"/api/topic", post_topic},   {"/api/topics", get_topics}, {"/api/model", get_model},
      {"/api/map", get_map}};
  return all;
}

class NotesUntilDeadline : public Notes {
 public:
  explicit NotesUntilDeadline(const std::function<void()>& poll) : poll_(poll) {}
  void poll() override { poll_(); }

 private:
  const std::function<void()>& poll_;
};

Status status_of(Reply::Outcome outcome) {
  if (outcome == Reply::Outcome::answered) return Status::ok;
  return outcome == Reply::Outcome::bad_request ? Status::bad_request : Status::internal_error;
}

Job job_of(Get get, const std::shared_ptr<const ServedModel>& model) {
  return [get, model](const std::string&, const std::function<void()>&) { return get(*model); };
}

Job job_of(Post post, const std::shared_ptr<const ServedModel>& model) {
  return [post, model](const std::string& body, const std::function<void()>& poll) {
    work_alone_on_this_thread();
    NotesUntilDeadline notes(poll);
    const Reply reply = reply_to(body, notes, [&](Request& request) { return post(*model, request, notes); });
    return Response{status_of(reply.outcome), json_text(reply.body)};
  };
}

Response wrong_method(const std::string& allowed) {
  Response response = refusal(Status::method_not_allowed, "this path takes only " + allowed);
  response.headers.emplace_back("Allow", allowed);
  return response;
}

/// These hold nothing of the model, and so need no token.
std::optional<Response> open_to_all(const std::string& path, const Serving& serving) {
  if (path == "/api/health") return Response{.body = json_text(get_health(serving))};
  return page_at(path);
}

Response unknown_path() {
  std::vector<std::string> paths{"/api/health", "/api/openapi.json"};
  for (const auto& [path, endpoint] : endpoints()) paths.push_back(path);
  return refusal(Status::not_found,
                 fmt::format("there is no such path; the interface has {}", fmt::join(paths, ", ")));
}

}  // namespace

std::variant<Response, Job> route(const RequestHead& head, const Access& access, const Serving& serving) {
  if (std::optional<Response> refused = access.check_site(head)) return std::move(*refused);
  if (std::optional<Response> response = open_to_all(head.path, serving))
    return head.method == "GET" ? std::move(*response) : wrong_method("GET");
  const auto found = endpoints().find(head.path);
  if (found == endpoints().end()) return unknown_path();
  if (std::optional<Response> refused = access.check_token(head)) return std::move(*refused);
  const std::string method = std::holds_alternative<Get>(found->second) ? "GET" : "POST";
  if (head.method != method) return wrong_method(method);
  return std::visit([&](auto endpoint) { return job_of(endpoint, serving.model); }, found->second);
}

}  // namespace carl::server
