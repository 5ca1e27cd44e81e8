#include "Profiler/Writers/ChromeTraceSerializer.h"
#include "WriterTesting.h"

#include <simdjson.h>

#include <random>

namespace jsprof {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array kJSONFormats{Format::CPUProfile, Format::Trace, Format::Hermes};

bool isJSON(const std::string &text) {
  simdjson::dom::parser parser;
  return parser.parse(text).error() == simdjson::SUCCESS;
}

/// Each sample of the first thread as "PATH MICROSECONDS".
std::vector<std::string> drawn(const Profile &profile) {
  const ChromeTraceFormat trace = *ChromeTraceFormat::create(profile);
  const ChromeThread &thread = trace.threads()[0];
  std::vector<std::string> bars;
  for (size_t at = 0; at < thread.samples.size(); ++at) {
    const ChromeSampleEvent &sample = thread.samples[at];
    const int64_t end =
        at + 1 < thread.samples.size() ? thread.samples[at + 1].micros : thread.endMicros;
    const bool isIdle = thread.node(sample.node).function == ChromeStackFrameNode::kIdle;
    bars.push_back((isIdle ? "(idle)" : pathOf(profile.tables, sample.stack)) + " " +
                   std::to_string(end - sample.micros));
  }
  return bars;
}

Profile withoutTimeline(const std::vector<std::string> &paths, std::vector<int64_t> values) {
  Profile profile = timelineOf(paths);
  profile.hasTimeline = false;
  profile.threads[0].timestamps.clear();
  profile.threads[0].values = {std::move(values)};
  return profile;
}

TEST(ChromeTraceFormat, WalksTheTreeDepthFirst) {
  const Profile profile = timelineOf({"a;b", "c", "a;d;e", "a;b", "a"});
  const ChromeTraceFormat trace = *ChromeTraceFormat::create(profile);
  std::vector<std::string> walk;
  trace.threads()[0].dfsWalk([&](const ChromeStackFrameNode &node) {
    const Tables &tables = profile.tables;
    const std::string name(node.id == 1 ? kRootName
                                        : tables[tables[node.function].definition.name]);
    walk.push_back(name + " " + std::to_string(node.hitCount));
  });
  EXPECT_THAT(walk, ElementsAre("(root) 0", "a 1", "b 2", "d 0", "e 1", "c 1"));
}

TEST(ChromeTraceFormat, GivesEachThreadItsOwnTreeAndIds) {
  Profile profile = timelineOf({"a;b", "c"});
  profile.threads.resize(3, Thread(profile.threads[0]));
  profile.threads[1].selectRows({1});
  profile.threads[2].threadId = 2;
  const ChromeTraceFormat trace = *ChromeTraceFormat::create(profile);
  std::vector<std::pair<int64_t, size_t>> threads;
  for (const ChromeThread &thread : trace.threads())
    threads.emplace_back(thread.threadId, thread.nodes.size());
  EXPECT_THAT(threads, ElementsAre(std::pair(1, 4), std::pair(3, 2), std::pair(2, 4)));
}

TEST(ChromeTraceFormat, DrawsWhatASampleDoesNotWeighAsIdle) {
  Profile profile = timelineOf({"a", "b", "c", "(idle)", "d", "e"});
  profile.threads[0].values = {{999'000, 400'000, 1'100'000, 0, 1'000'000, 1'000'000}};
  profile.threads[0].selectRows({0, 1, 2, 3, 4});
  EXPECT_THAT(drawn(profile), ElementsAre("a 999", "b 400", "(idle) 601", "c 1100", "(idle) 900",
                                          "d 1000", "(idle) 1000"));
}

TEST(ChromeTraceFormat, LaysAnAggregatedProfileEndToEnd) {
  Profile profile = withoutTimeline({"a", "b"}, {3 * kSecond, kMillisecond});
  profile.threads[0].counts = {2, 1};
  EXPECT_THAT(drawn(profile), ElementsAre("a 1500000", "a 1500000", "b 1000"));
  EXPECT_THAT(written(profile, Format::Trace), HasSubstr(R"("timeline":false)"));

  profile.threads[0].counts = {INT64_MAX, 1};
  EXPECT_THAT(drawn(profile), ElementsAre("a 3000000", "b 1000"));
}

TEST(ChromeTraceFormat, NeedsTimes) {
  Profile profile = withoutTimeline({"a"}, {5});
  profile.valueTypes = {ValueType::count()};
  EXPECT_THAT(drawn(profile), ElementsAre("a 5000"));
  for (const int64_t impossible : {int64_t{-1}, INT64_MAX / 2}) {
    profile.threads[0].values = {{impossible}};
    EXPECT_THAT(ChromeTraceFormat::create(profile).error().message, HasSubstr("negative or too"));
  }
  profile.interval = 0;
  EXPECT_THAT(ChromeTraceFormat::create(profile).error().message, HasSubstr("sample/count"));
}

TEST(CPUProfile, HasOneNodeForAFunctionAndTicksForItsLines) {
  Profile profile = profileWithPositions();
  profile.threads[0].losses["late"] = 2;
  EXPECT_EQ(written(profile, Format::CPUProfile),
            R"-({"nodes":[{"id":1,"callFrame":{"functionName":"(root)","scriptId":"0","url":"",)-"
            R"("lineNumber":-1,"columnNumber":-1},"hitCount":0,"children":[2]},)"
            R"({"id":2,"callFrame":{"functionName":"run","scriptId":"3","url":"app.js",)"
            R"("lineNumber":2,"columnNumber":4},"hitCount":2,"children":[3],)"
            R"("positionTicks":[{"line":7,"ticks":2}]},)"
            R"({"id":3,"callFrame":{"functionName":"read","scriptId":"0","url":"[host]",)"
            R"("lineNumber":-1,"columnNumber":-1},"hitCount":1}],)"
            R"("startTime":1000000,"endTime":1003000,"samples":[2,2,3],"timeDeltas":[0,1000,1000],)"
            R"("jsprof":{"version":1,"intervalMicros":1000,"epochStartMicros":0,"timeline":true,)"
            R"("threads":[{"pid":1,"tid":1,"name":"main","startMicros":1000000,)"
            R"("endMicros":1003000,"losses":{"late":2}}]}})"
            "\n");
}

TEST(Trace, HasPositionsAndMarks) {
  Profile profile = profileWithPositions();
  profile.threads[0].marks = {{"ready", kSecond}, {"load", kSecond, kSecond + kMillisecond}};
  const std::string trace = written(profile, Format::Trace);
  EXPECT_THAT(trace, HasSubstr(R"("lines":[7,7,0],"columns":[9,9,0])"));
  EXPECT_THAT(trace, HasSubstr(R"("ready","cat":"blink.user_timing","ph":"I","ts":1000000)"));
  EXPECT_THAT(trace, HasSubstr(R"("load","cat":"blink.user_timing","ph":"e","ts":1001000)"));
}

TEST(Hermes, HasAFrameForEachCallSite) {
  const std::string dump = written(profileWithPositions(), Format::Hermes);
  EXPECT_THAT(dump, HasSubstr(R"({"cpu":"-1","name":"","ts":"1002000","pid":1,"tid":"1",)"
                              R"("weight":"1","sf":4})"));
  EXPECT_THAT(dump,
              HasSubstr(R"("3":{"line":"4","column":"2","funcLine":"3","funcColumn":"5",)"
                        R"-("name":"run(app.js:4:2)","category":"JavaScript","parent":1},)-"
                        R"("4":{"name":"[HostFunction] read","category":"Native","parent":3})"));
}

TEST(Hermes, PutsIdleSamplesOnTheRoot) {
  const std::string dump = written(timelineOf({"(idle)", "(garbage collector)"}), Format::Hermes);
  EXPECT_THAT(dump, HasSubstr(R"("sf":1},)"));
  EXPECT_THAT(dump,
              HasSubstr(R"("2":{"name":"[GC Young Gen]","category":"Metadata","parent":1}})"));
}

TEST(ChromeFormats, KeepBytecodeAddresses) {
  Profile profile = timelineOf({"a"});
  Tables &tables = profile.tables;
  const StackFrame frame{tables.addFunction("f", "", {.address = 100}), {.address = 112}};
  profile.threads[0].stacks = {tables.push(StackId::Root, tables.intern(frame))};
  EXPECT_THAT(written(profile, Format::Hermes),
              HasSubstr(R"("funcVirtAddr":"100","offset":"12","name":"f")"));
  EXPECT_THAT(written(profile, Format::CPUProfile),
              HasSubstr(R"("url":"[bytecode]","lineNumber":0,"columnNumber":100)"));
}

TEST(ChromeFormats, AreValidWithNoSamples) {
  for (const Format format : kJSONFormats) {
    EXPECT_TRUE(isJSON(written(Profile(), format)));
    EXPECT_TRUE(isJSON(written(timelineOf({}), format)));
  }
}

TEST(ChromeFormats, AreValidWithAnyBytesInNames) {
  std::mt19937 random(1);
  std::vector<std::string> names(500, std::string(12, 0));
  for (std::string &name : names)
    std::generate(name.begin(), name.end(), std::ref(random));
  Profile profile = timelineOf(names);
  profile.threads[0].name = "\"\xed\xa0\x80";
  profile.threads[0].marks = {{names[0], kSecond}};
  profile.threads[0].losses[names[1]] = 1;
  for (const Format format : kJSONFormats)
    EXPECT_TRUE(isJSON(written(profile, format)));
}

TEST(ChromeFormats, TakeVeryDeepStacks) {
  std::string path = "f";
  for (int depth = 1; depth < 100'000; ++depth)
    path += ";f";
  const Profile profile = timelineOf({path});
  EXPECT_THAT(written(profile, Format::CPUProfile), HasSubstr(R"("samples":[100001])"));
  EXPECT_THAT(written(profile, Format::Trace), HasSubstr(R"("samples":[100001])"));
  EXPECT_THAT(written(profile, Format::Hermes), HasSubstr(R"("sf":100001)"));
}

} // namespace
} // namespace jsprof
