#include "TestRuntime.h"

#include "Profiler/Sampling/ProcessProfiler.h"
#include "Profiler/jsprof.h"

#include <fstream>

#include <sys/wait.h>
#include <unistd.h>

namespace jsprof::test {
namespace {

using testing::HasSubstr;

class CAPI : public testing::Test {
protected:
  void TearDown() override { jsprof_detach(handle); }

  void startWithoutTicks() const {
    jsprof_options options = JSPROF_OPTIONS;
    options.interval_us = 60'000'000;
    ASSERT_EQ(jsprof_start(handle, &options), 0) << jsprof_error();
  }

  std::string written(const char *format) const {
    std::string text;
    const auto append = [](void *opaque, const void *bytes, size_t size) {
      static_cast<std::string *>(opaque)->append(static_cast<const char *>(bytes), size);
      return 0;
    };
    EXPECT_EQ(jsprof_write(handle, format, append, &text), 0) << jsprof_error();
    return text;
  }

  TestRuntime runtime;
  jsprof_profiler *handle = jsprof_attach(runtime.context);
};

TEST_F(CAPI, ErrorsComeWithMessages) {
  EXPECT_EQ(jsprof_attach(nullptr), nullptr);
  EXPECT_EQ(jsprof_start(nullptr, nullptr), JSPROF_ERROR);
  EXPECT_EQ(jsprof_stop(handle), JSPROF_ERROR);
  EXPECT_THAT(jsprof_error(), HasSubstr("not started"));
  EXPECT_EQ(jsprof_save(handle, "unused.cpuprofile"), JSPROF_ERROR);
  EXPECT_THAT(jsprof_error(), HasSubstr("nothing has been recorded"));
  const jsprof_options unsized{};
  EXPECT_EQ(jsprof_start(handle, &unsized), JSPROF_ERROR);
}

TEST_F(CAPI, OptionsOfAnEarlierVersionGetDefaultsForTheRest) {
  jsprof_options options = JSPROF_OPTIONS;
  options.size = offsetof(jsprof_options, interval_us);
  options.interval_us = 1;
  ASSERT_EQ(jsprof_start(handle, &options), 0);
  EXPECT_EQ(runtime.stop().interval, kMillisecond);
}

TEST_F(CAPI, AFailedSaveLeavesTheRecordingToSaveElsewhere) {
  startWithoutTicks();
  runtime.run("(function kept() { here(); })()");
  ASSERT_EQ(jsprof_stop(handle), 0);
  errno = EDOM;
  EXPECT_EQ(jsprof_save_as(handle, "/dev/full", "cpuprofile"), JSPROF_ERROR);
  EXPECT_EQ(errno, EDOM);
  EXPECT_THAT(jsprof_error(), HasSubstr("/dev/full"));
  EXPECT_THAT(written("cpuprofile"), HasSubstr("kept"));
}

TEST_F(CAPI, SavesAfterTheRuntimeIsFreed) {
  startWithoutTicks();
  runtime.run("(function last() { here(); })()");
  runtime.free();
  EXPECT_THAT(written("cpuprofile"), HasSubstr("last"));
  EXPECT_EQ(jsprof_set_labels(handle, nullptr, 0), JSPROF_ERROR);
}

TEST_F(CAPI, TheLastHandleDetaches) {
  jsprof_detach(jsprof_attach(runtime.context));
  EXPECT_TRUE(runtime.profiler->isAttached());
  jsprof_detach(std::exchange(handle, nullptr));
  EXPECT_FALSE(runtime.profiler->isAttached());
}

TEST_F(CAPI, LabelsFollowAwaitsAndTheHostsOwnCallbacks) {
  startWithoutTicks();
  const std::array<jsprof_label, 2> labels{{{"tenant", "acme", 0}, {"shard", nullptr, 7}}};
  ASSERT_EQ(jsprof_set_labels(handle, labels.data(), labels.size()), 0);
  jsprof_context *captured = jsprof_context_capture(handle);
  runtime.run("var resume; (async () => { await new Promise(r => resume = r); here(); })()");
  ASSERT_EQ(jsprof_set_labels(handle, nullptr, 0), 0);
  runtime.run("here(); resume();");
  jsprof_context_swap(captured);
  jsprof_sample(handle);
  jsprof_context_swap(captured);
  jsprof_context_free(captured);
  jsprof_sample(handle);

  const Profile profile = runtime.stop();
  std::vector<Labels> seen;
  for (LabelSetId id : profile.threads[0].labels)
    seen.push_back(profile.tables.labelsOf(id));
  const Labels expected{{"shard", 7}, {"tenant", "acme"}};
  EXPECT_THAT(seen, testing::ElementsAre(Labels(), expected, expected, Labels()));
}

TEST_F(CAPI, SampledLabelsStayExactAndWithinTheRuntimesMemoryLimit) {
  constexpr int64_t kRequests = 10'000;
  JS_SetMemoryLimit(runtime.runtime, 1 << 20);
  startWithoutTicks();
  for (int64_t id = 0; id < kRequests; ++id) {
    const std::array<jsprof_label, 2> labels{
        {{"id", nullptr, id}, {"trace", nullptr, INT64_MAX - id}}};
    ASSERT_EQ(jsprof_set_labels(handle, labels.data(), labels.size()), 0) << id;
    jsprof_sample(handle);
  }
  const Profile profile = runtime.stop();
  for (int64_t id = 0; id < kRequests; ++id)
    ASSERT_EQ(profile.tables.labelsOf(profile.threads[0].labels.at(id)),
              (Labels{{"id", id}, {"trace", std::to_string(INT64_MAX - id)}}));
}

TEST_F(CAPI, AForkedChildFindsNothingToSave) {
  if (kSignalsAreLate)
    GTEST_SKIP() << "ThreadSanitizer cannot start a thread after a fork";
  startWithoutTicks();
  ASSERT_EQ(jsprof_restart(handle), 0);
  const pid_t child = fork();
  if (child == 0)
    _exit(jsprof_save_as(handle, "/dev/null", "trace") == JSPROF_ERROR &&
                  jsprof_start(handle, nullptr) == 0
              ? 0
              : 1);
  int status = -1;
  waitpid(child, &status, 0);
  ASSERT_EQ(status, 0);
}

TEST_F(CAPI, ScopesAndMarksReachTheProfile) {
  runtime.define("pause", [&](int, JSValueConst *) {
    jsprof_scope scope;
    jsprof_suspend_begin(handle, &scope, "debugger");
    for (const uint32_t quota = runtime.profiler->sampleCount() + 5;
         runtime.profiler->sampleCount() < quota;) {
    }
    jsprof_scope_end(handle, &scope);
    return JS_UNDEFINED;
  });
  ASSERT_EQ(jsprof_start(handle, nullptr), 0);
  const int64_t start = jsprof_now(handle);
  jsprof_mark(handle, "ready");
  runtime.run("(function stopped() { pause(); })()");
  jsprof_measure(handle, "paused", start);

  const Profile profile = runtime.stop();
  EXPECT_THAT(distinctPaths(profile), testing::Contains("(top level);stopped;pause;[debugger]"));
  const std::vector<Mark> &marks = profile.threads[0].marks;
  ASSERT_EQ(marks.size(), 2U);
  EXPECT_EQ(marks[0].end, std::nullopt);
  EXPECT_GT(marks[1].end, marks[0].start);
}

TEST_F(CAPI, TheDevMenuRecordsAndDumps) {
  const std::string path = testing::TempDir() + "dev-menu-" + std::to_string(getpid());
  ASSERT_OK(process::start());
  EXPECT_EQ(jsprof_disableSamplingProfiler(), JSPROF_ERROR);
  ASSERT_OK(process::stop());
  EXPECT_EQ(jsprof_enableSamplingProfiler(1e9), JSPROF_ERROR);
  ASSERT_EQ(jsprof_enableSamplingProfiler(0), 0);
  runtime.run("(function onPress() { here(); })()");
  ASSERT_EQ(jsprof_disableSamplingProfiler(), 0);
  ASSERT_EQ(jsprof_dumpSampledTraceToFile(path.c_str()), 0) << jsprof_error();
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  EXPECT_THAT(text.str(), testing::AllOf(HasSubstr("ProfileChunk"), HasSubstr("onPress")));
}

} // namespace
} // namespace jsprof::test
