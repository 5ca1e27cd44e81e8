#pragma once

#include <string>
#include <string_view>

namespace jsprof {

/// `bytes`, with U+FFFD for whatever is not UTF-8. That includes the lone surrogates that a
/// JavaScript string may hold, which strict readers of JSON and of protobuf refuse.
std::string toValidUTF8(std::string_view bytes);

} // namespace jsprof
