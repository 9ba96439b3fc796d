#pragma once

#include "tools/python/calls.h"

namespace carl::python {

void bind_server(nb::module_& module);

}  // namespace carl::python
