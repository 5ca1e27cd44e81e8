#pragma once

#include "Profiler/Model/Profile.h"

#include <cstdint>
#include <string_view>

namespace jsprof {

/// A sum of samples' default values, and the number of those samples.
struct Weight {
  int64_t value = 0;
  int64_t samples = 0;

  Weight &operator+=(const Weight &other) {
    value += other.value;
    samples += other.samples;
    return *this;
  }
  Weight operator-(const Weight &other) const {
    return {value - other.value, samples - other.samples};
  }
  bool isEmpty() const { return *this == Weight(); }
  bool operator==(const Weight &) const = default;
};

/// The samples that end in something, and those that have it anywhere, once each.
struct Cost {
  Weight self = {};
  Weight total = {};

  bool operator==(const Cost &) const = default;
};

inline Weight weightAt(const Profile &profile, const Thread &thread, size_t row) {
  return {profile.weights(thread)[row], thread.countAt(row)};
}

/// Makes the value type called `name` the default one, or fails with a list of the names.
Status selectValue(Profile &profile, std::string_view name);

/// Fails when weights could overflow as they are added up, which only a corrupt file can cause.
Status checkWeights(const Profile &profile);

} // namespace jsprof
