#include "Profiler/Support/Percent.h"

#include <charconv>
#include <cstdint>

namespace jsprof {

std::string percentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const char *digits = text.data() + i + 1;
    uint8_t byte = 0;
    const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                          std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += isEscape ? static_cast<char>(byte) : text[i];
    i += isEscape ? 2 : 0;
  }
  return decoded;
}

} // namespace jsprof
