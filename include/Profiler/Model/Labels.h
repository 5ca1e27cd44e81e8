#pragma once

#include "Profiler/Model/StackFrame.h"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace jsprof {

enum class LabelSetId : uint32_t { Empty };

/// A label as users give it. Numbers are integers, as in pprof.
struct Label {
  std::string key;
  std::variant<std::string, int64_t> value;

  bool operator==(const Label &) const = default;
};

using Labels = std::vector<Label>;

/// A label as a profile stores it.
struct StoredLabel {
  static constexpr StringId kNumeric{UINT32_MAX};

  StringId key = StringId::Empty;
  /// The value, or kNumeric when the value is `number`.
  StringId text = kNumeric;
  int64_t number = 0;

  bool isNumeric() const { return text == kNumeric; }
  auto operator<=>(const StoredLabel &) const = default;
};

} // namespace jsprof
