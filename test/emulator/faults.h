// Breaks the emulated card on request, so that tests can see what the engine does about it.
//
// CARL_EMULATED_FAULT names what is broken:
//
//   NAME           every kernel or library call of this name does nothing, such as update_rows or gemm
//   NAME+OFFSET    the same for one instance of a kernel's template, as the log spells it
//   all            no kernel or library call does anything
//   capture        every capture of a graph fails
//   update         a graph keeps the arguments that it was captured with
//
// CARL_EMULATED_LOG names a file, which gets a line for each kernel and library call when it is first used.
#pragma once

#include <string_view>

namespace carl::emulator {

bool has_fault(std::string_view name);

/// Logs an operation, and tells whether it works. A library call has no `kernel`.
bool is_working(const char* name, const void* kernel = nullptr);

}  // namespace carl::emulator
