#include "Profiler/Sampling/Options.h"

namespace jsprof {

Status SamplingOptions::validate() const {
  if (interval < kMinInterval || interval > kMaxInterval)
    return Error{"the sampling interval must be from " +
                 std::to_string(kMinInterval / kMicrosecond) + " to " +
                 std::to_string(kMaxInterval / kMicrosecond) + " microseconds"};
  if (maxMemory < kMinMemory)
    return Error{"the memory limit must be at least " + std::to_string(kMinMemory) + " bytes"};
  return {};
}

} // namespace jsprof
