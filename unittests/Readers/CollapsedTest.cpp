#include "ReaderTesting.h"

namespace jsprof::test {
namespace {

TEST(Collapsed, LinesAreCountsWithoutATimeline) {
  const Profile profile = parsed("a;b 2\r\n\r\na;bc 3\na 1\na;b;c d\t4\na;b 5");
  EXPECT_THAT(totalsByPath(profile),
              ElementsAre(Pair("a", 1), Pair("a;b", 7), Pair("a;b;c d", 4), Pair("a;bc", 3)));
  EXPECT_FALSE(profile.hasTimeline);
  EXPECT_EQ(profile.sampleCount(), 15);
}

TEST(Collapsed, AFrameMayNameItsScript) {
  const Profile profile = parsed("(anonymous) (app/(tabs)/x.js:3:10) 1\nf(int) 1\n(idle) 1\n");
  EXPECT_THAT(pathsOf(profile), ElementsAre("", "f(int)", "(idle)"));
  EXPECT_EQ(leafScript(profile, 0), "app/(tabs)/x.js");
  EXPECT_EQ(leafFunction(profile, 0).definition.position, (Position{3, 10}));
  EXPECT_EQ(leafFunction(profile, 2).kind, FunctionKind::Idle);
}

TEST(Collapsed, AStackMayStartLikeSomethingElse) {
  for (const std::string name : {"[unknown]", "{closure}", "#private", "Promise", "\nb"})
    EXPECT_EQ(parsed(name + ";a 2\n").sampleCount(), 2) << name;
}

TEST(Collapsed, CommentsAreSkippedAndStrayLinesCounted) {
  const Profile profile = parsed("# run 1\n// run 2\na 1\nstray\nb 1\n");
  EXPECT_THAT(pathsOf(profile), ElementsAre("a", "b"));
  EXPECT_THAT(profile.threads[0].losses, ElementsAre(Pair("lines without a count", 1)));
}

TEST(Collapsed, BadCountsAreRefused) {
  EXPECT_THAT(refusal("a;b 1\na;c 1\na;"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a;b 1\na;c 0.5\n"), HasSubstr("line 2: the count 0.5"));
  EXPECT_THAT(refusal("a 1\nb 1\nc 0.5\n"), HasSubstr("line 3: the count 0.5"));
  EXPECT_THAT(refusal("a;b 1\na;c 1\na;d -4\n"), HasSubstr("line 3: the count -4"));
  EXPECT_THAT(refusal("a 9223372036854775807\nb 1\n"), HasSubstr("64 bits"));
}

TEST(Collapsed, AHundredThousandFramesDeep) {
  std::string path = "f";
  for (int depth = 1; depth < 100'000; ++depth)
    path += ";f";
  EXPECT_EQ(pathsOf(parsed(path + " 1\n")).at(0), path);
}

} // namespace
} // namespace jsprof::test
