#include "Profiler/Support/UTF8.h"

#include <array>
#include <bit>
#include <cstdint>

namespace jsprof {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

struct Sequence {
  size_t length;
  bool isValid;
};

/// The first byte of `bytes`, with those of its continuation bytes that are there.
Sequence firstSequence(std::string_view bytes) {
  const auto lead = static_cast<uint8_t>(bytes[0]);
  const size_t expected = std::countl_one(lead);
  if (expected < 2 || expected > 4)
    return {1, expected == 0};

  uint32_t code = lead & (0x7FU >> expected);
  size_t length = 1;
  for (; length < expected && length < bytes.size() && (bytes[length] & 0xC0) == 0x80; ++length)
    code = code << 6 | (bytes[length] & 0x3F);

  constexpr std::array<uint32_t, 5> kSmallestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const bool isSurrogate = code >= 0xD800 && code <= 0xDFFF;
  return {length, length == expected && code >= kSmallestOfLength[length] && code <= 0x10FFFF &&
                      !isSurrogate};
}

} // namespace

std::string toValidUTF8(std::string_view bytes) {
  std::string valid;
  size_t copied = 0;
  for (size_t at = 0; at < bytes.size();) {
    const auto [length, isValid] = firstSequence(bytes.substr(at));
    if (!isValid) {
      valid.append(bytes.substr(copied, at - copied)).append(kReplacement);
      copied = at + length;
    }
    at += length;
  }
  valid.append(bytes.substr(copied));
  return valid;
}

} // namespace jsprof
