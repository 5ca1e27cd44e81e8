#pragma once

#include "Profiler/Model/Profile.h"

#include <span>
#include <vector>

namespace jsprof {

/// The samples of all threads, with those of equal stack and labels added together.
class PprofSamples {
public:
  struct Key {
    StackId stack;
    LabelSetId labels;
    bool operator==(const Key &) const = default;
  };

  explicit PprofSamples(const Profile &profile);

  /// The profile's types, after a count of samples unless they have a count already.
  const std::vector<ValueType> &types() const { return types_; }
  uint32_t size() const { return keys_.size(); }
  const Key &key(uint32_t row) const { return keys_[Row{row}]; }
  /// One for each of types().
  std::span<const int64_t> values(uint32_t row) const {
    return std::span(values_).subspan(row * types_.size(), types_.size());
  }

private:
  enum class Row : uint32_t {};

  std::vector<ValueType> types_;
  Interner<Row, Key> keys_;
  std::vector<int64_t> values_;
};

} // namespace jsprof
