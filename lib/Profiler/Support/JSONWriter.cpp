#include "Profiler/Support/JSONWriter.h"

#include "Profiler/Support/UTF8.h"

#include <array>
#include <cmath>

namespace jsprof {
namespace {

bool isASCII(std::string_view text) {
  unsigned char bits = 0;
  for (const unsigned char byte : text)
    bits |= byte;
  return bits < 0x80;
}

void writeEscape(OutputStream &out, unsigned char byte) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  if (byte == '"' || byte == '\\')
    out << '\\' << static_cast<char>(byte);
  else if (byte == '\n')
    out << "\\n";
  else
    out << "\\u00" << kHexDigits[byte >> 4] << kHexDigits[byte & 0xF];
}

void writeString(OutputStream &out, std::string_view utf8) {
  out << '"';
  size_t written = 0;
  for (size_t at = 0; at < utf8.size(); ++at) {
    const auto byte = static_cast<unsigned char>(utf8[at]);
    if (byte < ' ' || byte == '"' || byte == '\\') {
      writeEscape(out << utf8.substr(written, at - written), byte);
      written = at + 1;
    }
  }
  out << utf8.substr(written) << '"';
}

} // namespace

JSONWriter &JSONWriter::escapedKey(std::string_view name) {
  value(name);
  out_ << ':';
  needsComma_ = false;
  return *this;
}

JSONWriter &JSONWriter::value(std::string_view text) {
  if (isASCII(text))
    writeString(separate(), text);
  else
    writeString(separate(), toValidUTF8(text));
  return *this;
}

JSONWriter &JSONWriter::value(double number) {
  if (!std::isfinite(number))
    return raw("null");
  std::array<char, 32> digits{};
  return raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

} // namespace jsprof
