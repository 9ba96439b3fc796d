#include "tools/requests/request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/requests/hit_json.h"

namespace carl {

/// Its objects are sorted maps, so that a request with very many fields is still read quickly.
using Parsed = nlohmann::json;

struct Request::Fields {
  /// Removes the field, and gives it unless it is null.
  template <class T = Parsed>
  std::optional<T> take(const std::string& name, std::string_view wanted, bool (*fits)(const Parsed&)) {
    asked.push_back(name);
    const auto found = object.find(name);
    if (found == object.end()) return {};
    Parsed value = std::move(*found);
    object.erase(found);
    if (value.is_null()) return {};
    if (!fits(value))
      throw InputError(fmt::format("\"{}\" must be {}, not {:.60}", name, wanted, value.dump()));
    T taken = std::move(value);
    return std::make_optional(std::move(taken));
  }

  Parsed object;
  std::vector<std::string> asked{"id"};
};

namespace {

constexpr int kMaxDepth = 64;

bool is_scalar(const Parsed& value) {
  return value.is_string() || value.is_number();
}

bool is_object(const Parsed& value) {
  return value.is_object();
}

bool is_list_of(const Parsed& value, bool (*fits)(const Parsed&)) {
  return value.is_array() && std::all_of(value.begin(), value.end(), fits);
}

std::string scalar_text(const Parsed& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Value value_of(const Parsed& parsed) {
  if (parsed.is_boolean()) return {parsed.get<bool>()};
  if (parsed.is_number_float()) return {parsed.get<double>()};
  // An id may be past the range of a signed number.
  if (parsed.is_number_unsigned() && parsed.get<std::int64_t>() < 0) return {parsed.dump()};
  if (parsed.is_number()) return {parsed.get<std::int64_t>()};
  if (parsed.is_string()) return {parsed.get<std::string>()};
  if (parsed.is_array()) {
    Value::List items(parsed.size());
    std::transform(parsed.begin(), parsed.end(), items.begin(), value_of);
    return {std::move(items)};
  }
  if (!parsed.is_object()) return {};
  Value::Object members;
  for (const auto& member : parsed.items()) members.emplace_back(member.key(), value_of(member.value()));
  return {std::move(members)};
}

Parsed parse(std::string_view request) {
  const auto limit_depth = [](int depth, Parsed::parse_event_t, Parsed&) {
    if (depth > kMaxDepth)
      throw InputError(fmt::format("the request nests deeper than the limit of {}", kMaxDepth));
    return true;
  };
  Parsed object = Parsed::parse(request, limit_depth, false);
  if (object.is_discarded()) throw InputError("the request is not valid JSON");
  if (!object.is_object()) throw InputError("a request must be a JSON object");
  return object;
}

}  // namespace

std::optional<std::string> Request::text(const std::string& name) {
  return fields_->take<std::string>(name, "a string", [](const Parsed& it) { return it.is_string(); });
}

std::optional<std::string> Request::scalar(const std::string& name) {
  const auto value = fields_->take(name, "a string or a number", is_scalar);
  return value ? std::optional(scalar_text(*value)) : std::nullopt;
}

std::optional<std::int64_t> Request::whole(const std::string& name, std::int64_t min, std::int64_t max) {
  const auto value = fields_->take<std::int64_t>(name, "a whole number",
                                                 [](const Parsed& it) { return it.is_number_integer(); });
  if (value && *value < min) throw InputError(fmt::format("\"{}\" must be at least {}", name, min));
  if (value && *value > max) throw InputError(fmt::format("\"{}\" must be at most {}", name, max));
  return value;
}

std::optional<bool> Request::flag(const std::string& name) {
  return fields_->take<bool>(name, "true or false", [](const Parsed& it) { return it.is_boolean(); });
}

std::optional<std::vector<std::string>> Request::list(const std::string& name) {
  const auto value = fields_->take(name, "a list of ids or names",
                                   [](const Parsed& it) { return is_list_of(it, is_scalar); });
  if (!value) return {};
  std::vector<std::string> texts;
  for (const Parsed& item : *value) texts.push_back(scalar_text(item));
  return texts;
}

std::optional<std::vector<std::string>> Request::texts(const std::string& name) {
  const auto value = fields_->take(name, "a string or a list of them", [](const Parsed& it) {
    return it.is_string() || is_list_of(it, [](const Parsed& item) { return item.is_string(); });
  });
  if (!value) return {};
  return std::vector<std::string>(value->begin(), value->end());
}

std::optional<std::vector<std::pair<std::string, std::string>>> Request::pairs(const std::string& name) {
  const auto value = fields_->take(name, "a list of pairs of strings", [](const Parsed& it) {
    return is_list_of(it, [](const Parsed& pair) {
      return pair.is_array() && pair.size() == 2 && pair[0].is_string() && pair[1].is_string();
    });
  });
  if (!value) return {};
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const Parsed& pair : *value) pairs.emplace_back(pair[0], pair[1]);
  return pairs;
}

std::optional<std::vector<Engine::NewNode>> Request::new_nodes() {
  auto value = fields_->take("new", "an object or a list of them",
                             [](const Parsed& it) { return it.is_object() || is_list_of(it, is_object); });
  if (!value) return {};
  std::vector<Engine::NewNode> nodes;
  for (Parsed& object : value->is_array() ? std::move(*value) : Parsed::array({std::move(*value)})) {
    Fields fields{std::move(object), {}};
    Request record(fields);
    Engine::NewNode& node = nodes.emplace_back(
        Engine::NewNode{record.text("type").value_or(""), record.scalar("id").value_or(""),
                        record.scalar("name").value_or(""), record.text("text").value_or("")});
    if (const auto time = record.scalar("time")) node.time = time_given("time", *time);
    Fields edges{fields.take("edges", "an object with a list of ids for each relation", is_object)
                     .value_or(Parsed::object())};
    while (!edges.object.empty()) {
      const std::string relation = edges.object.begin().key();
      node.edges[relation] = Request(edges).list(relation).value_or(std::vector<std::string>());
    }
    record.check_rest();
    if (node.type.empty()) throw InputError(R"(a new node needs a "type")");
  }
  return nodes;
}

std::shared_ptr<const Frame> Request::papers() {
  auto one = fields_->take("paper", "an object", is_object);
  auto many = fields_->take("papers", "a list of objects",
                            [](const Parsed& it) { return is_list_of(it, is_object); });
  Parsed& rest = fields_->object;
  if (!one && !many && (rest.contains("title") || rest.contains("abstract") || rest.contains("authors")))
    one = std::make_optional(std::exchange(rest, Parsed::object()));
  if (!one && !many) return {};
  Parsed all = many.value_or(Parsed::array());
  if (one) all.insert(all.begin(), std::move(*one));
  Frame frame;
  for (std::size_t i = 0; i < all.size(); ++i) {
    // A submission seldom has an id.
    bool has_id = false;
    for (const char* key : {"id", "ID", "Id", "_id", "doi", "DOI"}) {
      if (all[i].contains(key) && all[i][key].is_null()) all[i].erase(key);
      has_id |= all[i].contains(key);
    }
    if (!has_id) all[i]["id"] = i == 0 ? "new" : fmt::format("new{}", i + 1);
    frame.rows.push_back(value_of(all[i]));
  }
  return std::make_shared<Frame>(std::move(frame));
}

void Request::check_rest() const {
  for (const auto& field : fields_->object.items()) {
    if (field.key() == "id") continue;
    throw InputError(fmt::format("unknown field \"{:.60}\"; the fields are {}", field.key(),
                                 fmt::join(fields_->asked, ", ")));
  }
}

Engine::Records records_of(std::optional<std::vector<Engine::NewNode>> nodes,
                           const std::shared_ptr<const Frame>& papers, const Dataset& settings) {
  if (papers)
    return {
        {.settings = settings.settings, .papers = {"request"}, .frames = {{"request", papers}}}, {}, true};
  if (!nodes || nodes->empty()) throw InputError("give at least one new node");
  return {.nodes = std::move(*nodes)};
}

Reply reply_to(std::string_view request, const Notes& notes, const std::function<Json(Request&)>& answer) {
  constexpr std::size_t kMostMembers = 8;
  Reply reply;
  reply.body.get_ref<Json::object_t&>().reserve(kMostMembers);  // to grow would copy the results
  const auto fail = [&](const std::exception& error, Reply::Outcome outcome) {
    reply.body["error"] = error.what();
    reply.outcome = outcome;
  };
  try {
    Request::Fields fields{parse(request)};
    if (fields.object.contains("id")) reply.body["id"] = fields.object["id"];
    Request parsed(fields);
    Json members = answer(parsed);
    for (const auto& member : members.items()) reply.body[member.key()] = std::move(member.value());
  } catch (const Engine::UnknownNode& error) {
    fail(error, Reply::Outcome::bad_request);
    reply.body["candidates"] = json_array(*error.candidates, json_of_node);
  } catch (const InputError& error) {
    fail(error, Reply::Outcome::bad_request);
  } catch (const std::exception& error) {
    fail(error, Reply::Outcome::failed);
  }
  reply.body["notes"] = notes.lines;
  return reply;
}

}  // namespace carl
