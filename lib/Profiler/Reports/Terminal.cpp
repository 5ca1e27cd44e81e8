#include "Profiler/Reports/Terminal.h"

#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <sys/ioctl.h>
#include <unistd.h>

namespace jsprof {
namespace {

bool isControl(llvm::UTF32 code) {
  const auto within = [&](llvm::UTF32 first, llvm::UTF32 last) {
    return first <= code && code <= last;
  };
  // C0, DEL and C1; then the line separators, and the bidirectional overrides and isolates.
  return code < 0x20 || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069);
}

std::string escape(unsigned code) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), code <= 0xFF ? "\\x%02x" : "\\u%04x", code);
  return text.data();
}

std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

} // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  const auto *next = reinterpret_cast<const llvm::UTF8 *>(text.data());
  const llvm::UTF8 *end = next + text.size();
  while (next != end) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, end, &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      shown += escape(*start);
      next = start + 1;
    } else if (isControl(code)) {
      shown += escape(code);
    } else {
      shown.append(reinterpret_cast<const char *>(start), next - start);
    }
  }
  return shown;
}

bool wantsColour(int descriptor) {
  if (const std::string_view force = environment("FORCE_COLOR"); !force.empty())
    return force != "0";
  return environment("NO_COLOR").empty() && environment("TERM") != "dumb" &&
         isatty(descriptor) != 0;
}

size_t terminalWidth(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

} // namespace jsprof
