#include "ReaderTesting.h"

#include <protozero/pbf_writer.hpp>

namespace jsprof::test {
namespace {

std::string number(uint32_t field, int64_t value) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_int64(field, value);
  return bytes;
}

std::string nested(uint32_t field, const std::string &content) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_bytes(field, content);
  return bytes;
}

enum Text {
  kNone,
  kSamples,
  kCount,
  kCPU,
  kMillis,
  kSpace,
  kBytes,
  kOuter,
  kInner,
  kScript,
  kArrow
};

std::string sampleType(Text name, Text unit) {
  return nested(1, number(1, name) + number(2, unit));
}

std::string lineIn(int function, int line) {
  return nested(4, number(1, function) + number(2, line));
}

/// Location 1 is `inner` inlined into `outer`, 20 is an anonymous function, and 3 a bare address.
std::string pprofWith(const std::string &fields) {
  std::string bytes =
      fields + nested(4, number(1, 1) + lineIn(2, 8) + lineIn(1, 3)) +
      nested(4, number(1, 20) + lineIn(3, 0)) + nested(4, number(1, 3) + number(3, 0xbeef)) +
      nested(5, number(1, 1) + number(2, kOuter) + number(4, kScript) + number(5, 1)) +
      nested(5, number(1, 2) + number(2, kInner) + number(4, kScript) + number(5, 7)) +
      nested(5, number(1, 3) + number(2, kArrow) + number(4, kScript));
  for (const char *text : {"", "samples", "count", "cpu", "milliseconds", "space", "bytes", "outer",
                           "inner", "x.js", "(anonymous:L#20:C#4)"})
    bytes += nested(6, text);
  return bytes;
}

TEST(Pprof, InlinedLinesBecomeFrames) {
  const Profile profile =
      parsed(pprofWith(sampleType(kSpace, kBytes) + nested(2, number(1, 1) + number(2, 64)) +
                       nested(2, nested(1, "\x03\x01") + nested(2, "\x08")) +
                       nested(2, number(1, 20) + number(2, -1))));
  EXPECT_THAT(totalsByPath(profile),
              ElementsAre(Pair("", -1), Pair("outer;inner", 64), Pair("outer;inner;0xbeef", 8)));
  EXPECT_EQ(leafFunction(profile, 0).definition.position, (Position{7}));
  EXPECT_EQ(leafFrame(profile, 0).position, (Position{8}));
  EXPECT_EQ(leafFunction(profile, 2).definition.position, (Position{20, 4}));
  EXPECT_FALSE(profile.hasTimeline);
}

TEST(Pprof, TimeIsTheDefaultUnlessTheFileNamesAnother) {
  const std::string fields = sampleType(kSamples, kCount) + sampleType(kCPU, kMillis) +
                             sampleType(kSpace, kBytes) +
                             nested(2, number(1, 1) + nested(2, "\x03\x1e\x40"));
  const auto total = [](const std::string &bytes) {
    return totalsByPath(parsed(bytes)).begin()->second;
  };
  EXPECT_EQ(total(pprofWith(fields)), 30 * kMillisecond);
  EXPECT_EQ(total(pprofWith(fields + number(14, kSpace))), 64);
  EXPECT_EQ(total(pprofWith(fields + number(14, kSamples))), 3);
  EXPECT_EQ(parsed(pprofWith(fields)).sampleCount(), 3);
}

TEST(Pprof, WholePeriodsCountAsSamples) {
  const auto samplesIn = [](int millis) {
    return parsed(pprofWith(sampleType(kCPU, kMillis) + nested(11, number(2, kMillis)) +
                            number(12, 10) + nested(2, number(1, 1) + number(2, millis))))
        .sampleCount();
  };
  EXPECT_EQ(samplesIn(70), 7);
  EXPECT_EQ(samplesIn(75), 1);
}

TEST(Pprof, LabelsAreTextOrNumbers) {
  const Profile profile = parsed(pprofWith(
      sampleType(kSamples, kCount) +
      nested(2, number(1, 1) + number(2, 1) + nested(3, number(1, kCPU) + number(2, kInner)) +
                    nested(3, number(1, kBytes) + number(3, 512)))));
  EXPECT_THAT(profile.tables.labelsOf(profile.threads[0].labelsAt(0)),
              ElementsAre(Label{"bytes", 512}, Label{"cpu", "inner"}));
}

TEST(Pprof, DamageIsRefused) {
  const std::string type = sampleType(kCPU, kMillis);
  EXPECT_THAT(refusal(pprofWith(type + nested(2, number(1, 77) + number(2, 1)))),
              HasSubstr("lacks location 77"));
  EXPECT_THAT(refusal(pprofWith(type + nested(2, number(1, 1)))), HasSubstr("0 values for 1"));
  EXPECT_THAT(refusal(pprofWith(type + number(2, 1))), HasSubstr("field 2 has the wrong type"));
  EXPECT_THAT(refusal(pprofWith(type + nested(2, number(1, 1) + number(2, INT64_MAX)))),
              HasSubstr("out of range"));
}

TEST(Pprof, EveryCutIsRefusedAsOne) {
  const std::string whole = pprofWith(sampleType(kCPU, kMillis));
  for (size_t size = 2; size < whole.size(); ++size)
    EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("cut short")) << size;
}

TEST(Pprof, AHugeDeclaredLengthAllocatesNothing) {
  EXPECT_THAT(refusal(sampleType(kCPU, kMillis) + "\x12\xff\xff\xff\xff\x0f"),
              HasSubstr("cut short"));
}

TEST(Pprof, InliningCannotMultiplyASmallFile) {
  std::string lines;
  for (int line = 0; line < 2000; ++line)
    lines += lineIn(1, 1);
  EXPECT_THAT(refusal(pprofWith(sampleType(kCPU, kMillis) + nested(4, number(1, 9) + lines) +
                                nested(2, nested(1, std::string(10'000, 9)) + number(2, 1)))),
              HasSubstr("inlined frames exceed the limit"));
}

} // namespace
} // namespace jsprof::test
