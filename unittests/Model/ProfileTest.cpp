#include "ProfileTesting.h"

namespace jsprof::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(Timeline, SortsSamplesAndEachLastsUntilTheNext) {
  Profile profile = timelineOf({"a", "c", "b"});
  profile.threads[0].timestamps = {kSecond, kSecond + 700, kSecond + 200};
  profile.threads[0].end = kSecond + 1000;
  finishTimeline(profile);
  EXPECT_THAT(totalsByPath(profile), ElementsAre(Pair("a", 200), Pair("b", 500), Pair("c", 300)));
}

TEST(Timeline, ChargesALongGapToNoFunction) {
  Profile profile = timelineOf({"a", "a", "beforeGap", "a"});
  profile.interval = 0;
  profile.threads[0].timestamps.back() += 15 * kSecond;
  finishTimeline(profile);
  EXPECT_EQ(totalsByPath(profile)["beforeGap"], kMillisecond);
}

TEST(Merge, KeepsEveryThreadAndTotal) {
  Expected<Profile> merged = merge({timelineOf({"a", "a;b"}), timelineOf({"c", "a;b"})});
  ASSERT_OK(merged);
  EXPECT_EQ(merged->threads.size(), 2U);
  EXPECT_EQ(merged->duration(), 2 * kMillisecond);
  EXPECT_THAT(
      totalsByPath(*merged),
      ElementsAre(Pair("a", kMillisecond), Pair("a;b", 2 * kMillisecond), Pair("c", kMillisecond)));
}

TEST(Merge, RefusesTimeWithBytes) {
  Profile heap = timelineOf({"a"});
  heap.valueTypes = {{"space", "bytes"}};
  EXPECT_FALSE(merge({timelineOf({"a"}), heap}));
}

} // namespace
} // namespace jsprof::test
