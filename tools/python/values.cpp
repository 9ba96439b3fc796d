#include "tools/python/values.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace carl::python {
namespace {

/// Half of a surrogate pair is passed on, so that the reader can name its row.
std::string utf8_of(nb::handle text) {
  Py_ssize_t size = 0;
  if (const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size))
    return {bytes, static_cast<std::size_t>(size)};
  PyErr_Clear();
  const auto bytes = nb::cast<nb::bytes>(text.attr("encode")("utf-8", "surrogatepass"));
  return {bytes.c_str(), bytes.size()};
}

/// For what carl._tables.plain gives.
Value value_of(nb::handle given) {
  if (nb::isinstance<nb::str>(given)) return {utf8_of(given)};
  if (given.is_none()) return {};
  if (nb::isinstance<nb::bool_>(given)) return {nb::cast<bool>(given)};
  if (nb::isinstance<nb::int_>(given)) return {static_cast<std::int64_t>(PyLong_AsLongLong(given.ptr()))};
  if (nb::isinstance<nb::float_>(given)) return {nb::cast<double>(given)};
  if (nb::isinstance<nb::dict>(given)) {
    Value::Object members;
    for (const auto [key, value] : nb::borrow<nb::dict>(given))
      members.emplace_back(utf8_of(key), value_of(value));
    return {std::move(members)};
  }
  Value::List items;
  items.reserve(nb::len(given));
  for (const nb::handle item : given) items.push_back(value_of(item));
  return {std::move(items)};
}

/// From the names of its columns, and an iterator over its rows.
Frame frame_of(nb::handle given) {
  Frame frame;
  for (const nb::handle column : nb::object(given[0])) frame.columns.push_back(utf8_of(column));
  for (const nb::handle row : nb::object(given[1])) frame.rows.push_back(value_of(row));
  return frame;
}

struct ToPython {
  nb::object operator()(const Value& value) const { return std::visit(*this, value.held); }
  nb::object operator()(std::monostate /*nothing*/) const { return nb::none(); }
  nb::object operator()(bool flag) const { return nb::bool_(flag); }
  nb::object operator()(std::int64_t number) const { return nb::int_(number); }
  nb::object operator()(double number) const { return nb::float_(number); }
  nb::object operator()(const std::string& text) const { return text_of(text); }
  nb::object operator()(const Value::List& list) const { return list_of(list, *this); }
  nb::object operator()(const Value::Object& object) const {
    nb::dict members;
    for (const auto& [key, value] : object) members[text_of(key)] = (*this)(value);
    return members;
  }
};

}  // namespace

nb::tuple table_of(const Frame& frame) {
  return nb::make_tuple(texts_of(frame.columns), list_of(frame.rows, ToPython()));
}

nb::str text_of(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) nb::raise_python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list texts_of(const std::vector<std::string>& texts) {
  return list_of(texts, text_of);
}

Matrix matrix_of(std::vector<float> values, std::size_t columns) {
  auto* const owned = new std::vector<float>(std::move(values));
  const nb::capsule owner(owned,
                          [](void* memory) noexcept { delete static_cast<std::vector<float>*>(memory); });
  return {owned->data(), {owned->size() / columns, columns}, owner};
}

Dataset dataset_of(nb::handle inputs) {
  Dataset data{nb::cast<std::string>(inputs.attr("config")),
               nb::cast<std::vector<std::string>>(inputs.attr("settings")),
               nb::cast<std::vector<std::string>>(inputs.attr("papers"))};
  for (const auto [name, held] : nb::cast<nb::dict>(inputs.attr("in_memory"))) {
    const auto bytes = nb::cast<nb::bytes>(held);
    data.in_memory.emplace(nb::cast<std::string>(name), std::string_view(bytes.c_str(), bytes.size()));
  }
  for (const auto [name, frame] : nb::cast<nb::dict>(inputs.attr("frames")))
    data.frames.emplace(nb::cast<std::string>(name), std::make_shared<Frame>(frame_of(frame)));
  return data;
}

Engine::Records records_of(nb::handle inputs) {
  return {dataset_of(inputs), nb::cast<std::vector<Engine::NewNode>>(inputs.attr("new"))};
}

}  // namespace carl::python
