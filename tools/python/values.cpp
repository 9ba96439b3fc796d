#include "tools/python/values.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace carl::python {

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
  return data;
}

Engine::Records records_of(nb::handle inputs) {
  return {dataset_of(inputs), nb::cast<std::vector<Engine::NewNode>>(inputs.attr("new"))};
}

}  // namespace carl::python
