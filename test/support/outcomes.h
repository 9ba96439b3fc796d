// Checks of errors and of random draws, which need nothing of the engine.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace carl::test {

/// The message of the InputError that `action` throws, or "no error".
std::string input_error(const std::function<void()>& action);

/// Whether counts fit these weights, by a chi-square test that a right sampler fails once in a million.
bool follows(const std::vector<double>& counts, const std::vector<double>& weights);

}  // namespace carl::test
