#include "Profiler/Support/JSONWriter.h"
#include "ProfileTesting.h"
#include "Profiler/Support/UTF8.h"

#include <cmath>

namespace jsprof {
namespace {

template <typename Write> std::string jsonOf(Write write) {
  std::string text;
  OutputStream out(appendTo(text));
  JSONWriter json(out);
  write(json);
  EXPECT_TRUE(out.flush());
  return text;
}

TEST(JSONWriter, PlacesCommas) {
  EXPECT_EQ(jsonOf([](JSONWriter &json) {
              json.beginObject().member("a", INT64_MIN).member("b", true).key("c").beginArray();
              json.beginArray().endArray().value("x").quoted(UINT64_MAX).value(0.5).value(NAN);
              json.endArray().escapedKey("\"").raw("{}").endObject();
            }),
            R"({"a":-9223372036854775808,"b":true,)"
            R"("c":[[],"x","18446744073709551615",0.5,null],"\"":{}})");
}

TEST(JSONWriter, EscapesWhatJSONReserves) {
  using namespace std::string_view_literals;
  EXPECT_EQ(jsonOf([](JSONWriter &json) { json.value("\"\\\n\0\x1b é😀\xff"sv); }),
            R"("\"\\\n\u0000\u001b é😀�")");
}

TEST(UTF8, KeepsValidText) {
  const std::string edges = "\x7f\u0080\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff";
  EXPECT_EQ(toValidUTF8(edges), edges);
}

TEST(UTF8, ReplacesEachBadSequence) {
  for (const std::string bad : {"\xed\xa0\x80", "\xed\xbf\xbf", "\xc0\x80", "\xe0\x80\x80", "\x80",
                                "\xf4\x90\x80\x80", "\xf0\x9f\x98", "\xff"}) {
    EXPECT_EQ(toValidUTF8("<" + bad + ">"), "<�>");
    EXPECT_EQ(toValidUTF8(bad), "�");
  }
}

TEST(OutputStream, KeepsTheOrderOfSmallAndLargeWrites) {
  std::string text;
  std::string expected;
  OutputStream out(appendTo(text));
  for (size_t size = 1; size < 300'000; size = size * 3 / 2 + 1) {
    const std::string piece(size, static_cast<char>('a' + size % 26));
    out << piece << size << ';';
    expected += piece + std::to_string(size) + ';';
  }
  EXPECT_EQ(out.size(), expected.size());
  ASSERT_OK(out.flush());
  EXPECT_TRUE(text == expected);
}

TEST(OutputStream, LeavesAFailedSinkAlone) {
  int calls = 0;
  OutputStream out([&](std::string_view) -> Status { return Error{std::to_string(++calls)}; });
  for (int number = 0; number < 100'000; ++number)
    out << number;
  EXPECT_EQ(out.flush().error().message, "1");
  EXPECT_EQ(calls, 1);
}

} // namespace
} // namespace jsprof
