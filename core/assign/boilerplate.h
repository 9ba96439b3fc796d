#pragma once

#include <span>
#include <string>

namespace carl {

/// Takes out what says nothing of a text's subject: links, and sentences on supplements, rights or funding,
/// or that several texts have word for word. A text's first line is its title, which stays.
void remove_boilerplate(std::span<std::string> texts);

}  // namespace carl
