#pragma once

#include <simdjson.h>

#include <optional>

#include "core/text/frame_text.h"

namespace carl {

/// Part of a nested record, which was parsed from JSON or given as a Value. It borrows either.
class NestedValue {
 public:
  explicit NestedValue(simdjson::dom::element parsed) : parsed_(parsed) {}
  explicit NestedValue(const Value& given) : given_(&given) {}

  [[nodiscard]] bool is_null() const { return given_ != nullptr ? is<std::monostate>() : parsed_.is_null(); }
  [[nodiscard]] bool is_text() const { return given_ != nullptr ? is<std::string>() : parsed_.is_string(); }
  [[nodiscard]] bool is_list() const { return given_ != nullptr ? is<Value::List>() : parsed_.is_array(); }
  [[nodiscard]] bool is_object() const {
    return given_ != nullptr ? is<Value::Object>() : parsed_.is_object();
  }
  [[nodiscard]] bool is_whole() const {
    return given_ != nullptr ? is<std::int64_t>() : parsed_.is_int64() || parsed_.is_uint64();
  }

  /// Empty for anything but a text.
  [[nodiscard]] std::string_view text() const {
    if (!is_text()) return {};
    return given_ != nullptr ? std::get<std::string>(given_->held) : parsed_.get_string().value_unsafe();
  }

  [[nodiscard]] std::optional<double> number() const {
    if (given_ == nullptr)
      return parsed_.is_number() ? std::optional(parsed_.get_double().value_unsafe()) : std::nullopt;
    if (is_whole()) return static_cast<double>(std::get<std::int64_t>(given_->held));
    return is<double>() ? std::optional(std::get<double>(given_->held)) : std::nullopt;
  }

  /// A number or a flag as JSON writes it, and anything else in a form for messages.
  [[nodiscard]] std::string written() const {
    if (given_ == nullptr) return simdjson::to_string(parsed_);
    if (is<bool>()) return std::get<bool>(given_->held) ? "true" : "false";
    if (is_null()) return "null";
    if (is_text()) return '"' + cell_text(*given_) + '"';
    return is_list() ? '[' + cell_text(*given_) + ']' : cell_text(*given_);
  }

  /// The items of a list, or the members of an object; 0 for anything else.
  [[nodiscard]] std::size_t size() const {
    if (is_list())
      return given_ != nullptr ? std::get<Value::List>(given_->held).size()
                               : parsed_.get_array().value_unsafe().size();
    if (!is_object()) return 0;
    return given_ != nullptr ? std::get<Value::Object>(given_->held).size()
                             : parsed_.get_object().value_unsafe().size();
  }

  /// Nothing past the end of a list, or for anything else.
  [[nodiscard]] std::optional<NestedValue> item(std::size_t place) const {
    if (!is_list() || place >= size()) return {};
    if (given_ != nullptr) return NestedValue(std::get<Value::List>(given_->held)[place]);
    return NestedValue(parsed_.at(place).value_unsafe());
  }

  /// Visits nothing unless it is a list.
  template <class Visit>
  void each_item(const Visit& visit) const {
    if (!is_list()) return;
    if (given_ != nullptr) {
      for (const Value& one : std::get<Value::List>(given_->held)) visit(NestedValue(one));
      return;
    }
    const simdjson::dom::array items = parsed_.get_array().value_unsafe();
    for (const simdjson::dom::element one : items) visit(NestedValue(one));
  }

  /// Calls visit(key, value), unless it is no object.
  template <class Visit>
  void each_member(const Visit& visit) const {
    if (!is_object()) return;
    if (given_ != nullptr) {
      for (const auto& [key, one] : std::get<Value::Object>(given_->held)) visit(key, NestedValue(one));
      return;
    }
    const simdjson::dom::object members = parsed_.get_object().value_unsafe();
    for (const auto [key, one] : members) visit(key, NestedValue(one));
  }

 private:
  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(given_->held);
  }

  simdjson::dom::element parsed_;
  const Value* given_ = nullptr;
};

}  // namespace carl
