#include "FakeRuntime.h"
#include "Profiler/Sampling/Chunk.h"
#include "Profiler/Sampling/ProcessProfiler.h"

#include <numeric>

namespace jsprof::test {
namespace {

size_t bytesOf(const Recording &recording) {
  size_t bytes = 0;
  for (const auto &chunk : recording.chunks)
    bytes += chunk->bytes();
  return bytes;
}

TEST(Recording, RefusesToStartTwiceOrStopUnstarted) {
  FakeRuntime runtime;
  EXPECT_FALSE(runtime.profiler->stop());
  EXPECT_FALSE(runtime.profiler->start({.interval = 49 * kMicrosecond}));
  ASSERT_OK(runtime.profiler->start());
  EXPECT_FALSE(runtime.profiler->start());
  EXPECT_EQ(runtime.stop().threads[0].size(), 0U);
}

TEST(Recording, RestartsWithNoGapAndNoSampleTwice) {
  FakeRuntime runtime;
  ASSERT_OK(runtime.profiler->start());
  const Nanos start = runtime.time->now();
  Nanos end = start;
  size_t samples = 0;
  for (int round = 0; round < 20; ++round) {
    runtime.spend(7 * kMillisecond, {1});
    const Thread thread = runtime.profiler->restart()->toProfile().threads[0];
    EXPECT_EQ(thread.start, std::exchange(end, thread.end));
    EXPECT_EQ(runtime.profiler->sampleCount(), 0U);
    EXPECT_EQ(std::reduce(thread.values[0].begin(), thread.values[0].end()),
              thread.end - thread.start);
    samples += thread.size();
  }
  EXPECT_EQ(samples, ticksDue(start, end, kMillisecond));
}

TEST(Recording, ASnapshotLeavesTheRecordingWhole) {
  FakeRuntime runtime;
  ASSERT_OK(runtime.profiler->start());
  runtime.spend(10 * kMillisecond, {1, 2});
  const Expected<Recording> snapshot = runtime.profiler->snapshot();
  runtime.spend(10 * kMillisecond, {1, 3});
  EXPECT_EQ(totalsByPath(runtime.stop()).size(), 2U);
  EXPECT_EQ(totalsByPath(snapshot->toProfile()).size(), 1U);
}

TEST(Recording, ASampleOnAKnownStackTakesAtMostEightBytes) {
  FakeRuntime runtime;
  ASSERT_OK(runtime.profiler->start({.collectCpuTime = true}));
  runtime.spend(60 * kSecond, {1, 2, 3, 4, 5, 6, 7, 8}, ManualTime::Waiting);
  const Expected<Recording> recording = runtime.profiler->stop();
  EXPECT_LE(bytesOf(*recording), 8 * recording->toProfile().threads[0].size());
}

TEST(Recording, DropsItsOldestSamplesAtTheLimitAndCountsThem) {
  constexpr size_t kLimit = 128 << 10;
  constexpr uint32_t kSamples = 20'000;
  FakeRuntime runtime;
  ASSERT_OK(runtime.profiler->start({.maxMemory = kLimit}));
  for (uint32_t function = 1; function <= kSamples; ++function) {
    runtime.engine->stack = {function};
    runtime.profiler->sampleNow();
  }
  const Expected<Recording> recording = runtime.profiler->stop();
  EXPECT_LE(bytesOf(*recording), kLimit);

  const Profile profile = recording->toProfile();
  const Thread &thread = profile.threads[0];
  const uint64_t dropped = thread.losses.at(loss::kMemoryLimit);
  EXPECT_EQ(thread.size() + dropped, kSamples);
  EXPECT_EQ(pathOf(profile.tables, thread.stacks.front()), "f" + std::to_string(dropped + 1));
  EXPECT_EQ(pathOf(profile.tables, thread.stacks.back()), "f" + std::to_string(kSamples));
}

TEST(Recording, CountsNoSampleAsLostThatASnapshotHas) {
  constexpr uint32_t kSamples = 5000;
  FakeRuntime runtime;
  ASSERT_OK(runtime.profiler->start({.maxMemory = 128 << 10}));
  const auto fill = [&] {
    for (uint32_t function = 1; function <= kSamples; ++function) {
      runtime.engine->stack = {function};
      runtime.profiler->sampleNow();
    }
  };
  fill();
  const Expected<Recording> snapshot = runtime.profiler->snapshot();
  fill();
  runtime.profiler->forget(*snapshot);
  const Thread thread = runtime.stop().threads[0];
  EXPECT_EQ(thread.size() + thread.losses.at(loss::kMemoryLimit), kSamples);
}

TEST(Recording, KeepsMarksOnTheSamplesClock) {
  FakeRuntime runtime;
  runtime.profiler->mark({"too early", 0});
  ASSERT_OK(runtime.profiler->start());
  const Mark load{"load", runtime.profiler->now(), runtime.profiler->now() + 5};
  runtime.profiler->mark(load);
  const Thread thread = runtime.stop().threads[0];
  EXPECT_THAT(thread.marks, testing::ElementsAre(load));
  EXPECT_EQ(thread.start, load.start);
}

TEST(ProcessProfiler, CoversRuntimesThatComeAndGo) {
  const FakeRuntime first("first");
  ASSERT_OK(process::start());
  EXPECT_FALSE(process::start());
  EXPECT_FALSE(first.profiler->stop());
  FakeRuntime("brief").spend(10 * kMillisecond, {7});
  const FakeRuntime last("last");

  const Expected<Profile> profile = process::stop();
  ASSERT_OK(profile);
  EXPECT_THAT(profile->threads, testing::ElementsAre(testing::Field(&Thread::name, "first"),
                                                     testing::Field(&Thread::name, "brief"),
                                                     testing::Field(&Thread::name, "last")));
  EXPECT_GT(totalsByPath(*profile)["f7"], 0);
  EXPECT_FALSE(process::stop());
}

TEST(ProcessProfiler, LeavesARuntimesOwnRecordingAlone) {
  const FakeRuntime other;
  const FakeRuntime busy;
  ASSERT_OK(busy.profiler->start());
  EXPECT_FALSE(process::start());
  EXPECT_FALSE(other.profiler->isRecording());
  EXPECT_TRUE(busy.profiler->isRecording());
}

} // namespace
} // namespace jsprof::test
