#include "Profiler/Inspector/ReactNative.h"
#include "QuickJS/TestRuntime.h"

#include <chrono>

#include <unistd.h>

namespace jsprof::test {
namespace {

using react_native::tracing::RuntimeSamplingProfile;
using Kind = RuntimeSamplingProfile::SampleCallStackFrame::Kind;

/// The profiling part of React Native's RuntimeTargetDelegate.
struct Delegate {
  virtual ~Delegate() = default;
  virtual void enableSamplingProfiler() = 0;
  virtual void disableSamplingProfiler() = 0;
  virtual RuntimeSamplingProfile collectSamplingProfile() = 0;
};

uint64_t steadyMicros() {
  using namespace std::chrono;
  return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
}

TEST(ReactNative, GetsStacksLeafFirstOnItsOwnClock) {
  TestRuntime runtime;
  react_native::WithSamplingProfiler<Delegate> delegate;
  const uint64_t before = steadyMicros();
  delegate.enableSamplingProfiler();
  runtime.run("[1].map(\n  function onPress() { here(); })", "App.js");
  delegate.disableSamplingProfiler();
  const RuntimeSamplingProfile profile = delegate.collectSamplingProfile();
  runtime.free();

  const auto sample = std::find_if(profile.samples.begin(), profile.samples.end(),
                                   [](const auto &each) { return each.callStack.size() == 3; });
  ASSERT_NE(sample, profile.samples.end());
  EXPECT_EQ(profile.processId, static_cast<uint64_t>(getpid()));
  EXPECT_THAT(sample->timestamp, testing::AllOf(testing::Ge(before), testing::Le(steadyMicros())));
  const auto &leaf = sample->callStack[0];
  EXPECT_EQ(leaf.kind, Kind::JSFunction);
  EXPECT_EQ(leaf.functionName, "onPress");
  EXPECT_EQ(leaf.scriptURL, "App.js");
  EXPECT_EQ(leaf.lineNumber, 1U);
  EXPECT_EQ(leaf.columnNumber, 2U);
  EXPECT_EQ(sample->callStack[1].kind, Kind::NativeFunction);
}

TEST(ReactNative, AnIdleSampleHasNoFrames) {
  const RuntimeSamplingProfile profile =
      react_native::toRuntimeSamplingProfile(timelineOf({"main", "(idle)"}));
  ASSERT_EQ(profile.samples.size(), 2U);
  EXPECT_EQ(profile.samples[0].callStack.size(), 1U);
  EXPECT_THAT(profile.samples[1].callStack, testing::IsEmpty());
}

TEST(ReactNative, LeavesAnotherRecordingAlone) {
  const TestRuntime runtime;
  ASSERT_OK(process::start());
  react_native::WithSamplingProfiler<Delegate> delegate;
  delegate.enableSamplingProfiler();
  delegate.disableSamplingProfiler();
  EXPECT_THAT(delegate.collectSamplingProfile().samples, testing::IsEmpty());
  EXPECT_TRUE(process::stop());
}

} // namespace
} // namespace jsprof::test
