#pragma once

#include "ProfileTesting.h"

#include "Profiler/Readers/Readers.h"

#include <stdexcept>

namespace jsprof::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

/// Ends the test when `bytes` are refused.
inline Profile parsed(std::string_view bytes) {
  Expected<Profile> profile = parseProfile(bytes, "input");
  if (!profile)
    throw std::runtime_error(profile.error().message);
  return *std::move(profile);
}

/// The reason why `bytes` are refused.
inline std::string refusal(std::string_view bytes) {
  const Expected<Profile> profile = parseProfile(bytes, "input");
  return profile ? "it was read" : profile.error().message;
}

/// Each sample of a thread, in order.
inline std::vector<std::string> pathsOf(const Profile &profile, size_t thread = 0) {
  std::vector<std::string> paths;
  for (StackId stack : profile.threads.at(thread).stacks)
    paths.push_back(pathOf(profile.tables, stack));
  return paths;
}

inline const StackFrame &leafFrame(const Profile &profile, size_t row) {
  return profile.tables[profile.tables[profile.threads.at(0).stacks.at(row)].frame];
}

inline const Function &leafFunction(const Profile &profile, size_t row) {
  return profile.tables[leafFrame(profile, row).function];
}

inline std::string_view leafScript(const Profile &profile, size_t row) {
  return profile.tables[leafFunction(profile, row).definition.script];
}

inline std::vector<Nanos> micros(std::vector<Nanos> times) {
  for (Nanos &time : times)
    time *= kMicrosecond;
  return times;
}

} // namespace jsprof::test
