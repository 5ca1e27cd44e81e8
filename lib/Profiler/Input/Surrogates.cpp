#include "Profiler/Input/Input.h"

#include <llvm/ADT/StringExtras.h>

namespace jsprof {
namespace {

constexpr std::string_view kReplacement = "\\uFFFD";
constexpr size_t kEscapeSize = kReplacement.size();

enum class Half { None, High, Low };

/// The half of a surrogate pair that the escape at `at` stands for. The padding covers the reads.
Half halfAt(const char *at) {
  if (at[0] != '\\' || at[1] != 'u' || llvm::toLower(at[2]) != 'd' || !llvm::isHexDigit(at[3]) ||
      !llvm::isHexDigit(at[4]) || !llvm::isHexDigit(at[5]))
    return Half::None;
  const unsigned digit = llvm::hexDigitValue(at[3]);
  if (digit < 0x8)
    return Half::None;
  return digit < 0xC ? Half::High : Half::Low;
}

} // namespace

void replaceLoneSurrogates(InputBuffer &json) {
  const std::string_view text = json.view();
  // Each step passes the escaped character too, which may be another backslash.
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    char *const escape = json.data() + at;
    const Half half = halfAt(escape);
    if (half == Half::High && halfAt(escape + kEscapeSize) == Half::Low)
      at += kEscapeSize;
    else if (half != Half::None)
      kReplacement.copy(escape, kEscapeSize);
  }
}

} // namespace jsprof
