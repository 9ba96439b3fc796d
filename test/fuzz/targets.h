// One fuzz target for each parser. A target may throw InputError; anything else is a finding.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace carl::test {

using FuzzTarget = std::function<void(std::string_view bytes)>;

const std::map<std::string, FuzzTarget>& fuzz_targets();

/// Whether the target accepted the bytes.
bool accepts(const FuzzTarget& target, std::string_view bytes);

}  // namespace carl::test
