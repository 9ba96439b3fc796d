// Porter's second algorithm for English, as Snowball 2 defines it.
//
// It is written here because a model stores its stems. Snowball 3 gives other ones, so a library would make a
// model's searches depend on the machine.
#pragma once

#include <string>
#include <string_view>

namespace carl {

/// For a folded word. The stem of "connections" and of "connected" is "connect".
std::string stem_of(std::string_view word);

}  // namespace carl
