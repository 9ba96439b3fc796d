// The interface's values as Python's, and back. Each function needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "core/api/carl.h"

namespace carl::python {

namespace nb = nanobind;

/// Bytes that are not UTF-8, as in the name of a file, become U+FFFD.
nb::str text_of(std::string_view text);

template <class Items, class Convert>
nb::list list_of(const Items& items, const Convert& convert) {
  auto list = nb::steal<nb::list>(PyList_New(std::ssize(items)));
  if (!list.is_valid()) nb::raise_python_error();
  for (Py_ssize_t i = 0; const auto& item : items)
    PyList_SetItem(list.ptr(), i++, convert(item).release().ptr());
  return list;
}
nb::list texts_of(const std::vector<std::string>& texts);

using Matrix = nb::ndarray<nb::numpy, float, nb::ndim<2>>;
/// It takes the values' memory.
Matrix matrix_of(std::vector<float> values, std::size_t columns);

/// Its columns, and a list for each row.
nb::tuple table_of(const Frame& frame);

/// From a carl._inputs.Inputs, whose bytes it borrows.
Dataset dataset_of(nb::handle inputs);
Engine::Records records_of(nb::handle inputs);

}  // namespace carl::python
