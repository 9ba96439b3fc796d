// Data that a program holds as values, and that no reader has to parse.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)

namespace carl {

/// Nothing, or any of JSON's kinds of value. Text is UTF-8.
struct Value {
  using List = std::vector<Value>;
  struct Member;
  using Object = std::vector<Member>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Object> held;
};

struct Value::Member {
  std::string key;
  Value value;
};

/// A table, in which each row is a List with a value for each column. With no columns it is a list of papers,
/// and each row is an Object with the keys that a paper has in JSON.
struct Frame {
  std::vector<std::string> columns;
  std::vector<Value> rows;
};

}  // namespace carl

#pragma GCC visibility pop
