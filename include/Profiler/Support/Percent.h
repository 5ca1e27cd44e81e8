#pragma once

#include <string>
#include <string_view>

namespace jsprof {

/// Undoes a URL's `%XX` escapes. A `%` that starts none stays.
std::string percentDecode(std::string_view text);

} // namespace jsprof
