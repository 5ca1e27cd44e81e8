// TC39's source-map-tests, when JSPROF_CORPUS names a folder that has them.

#include "MapTesting.h"

#include "Profiler/SourceMaps/Chain.h"

#include <simdjson.h>

#include <deque>

namespace jsprof::test {
namespace {

class Conformance : public testing::Test {
protected:
  Expected<maps::SourceMap> load(std::string_view name) const {
    Expected<InputBuffer> json = readInput(folder + "resources/" + std::string(name));
    EXPECT_TRUE(json) << name;
    return json ? maps::decodeSourceMap(*std::move(json), std::string(name)) : json.error();
  }

  static void checkIgnoreList(const maps::SourceMap &map, simdjson::dom::element action) {
    std::vector<std::string> ignored;
    for (const maps::Source &source : map.sources)
      if (source.isIgnored)
        ignored.push_back(source.url);
    std::vector<std::string> expected;
    for (const simdjson::dom::element url : simdjson::dom::array(action["present"]))
      expected.emplace_back(std::string_view(url));
    EXPECT_EQ(ignored, expected);
  }

  static Point pointOf(simdjson::dom::element action, const std::string &kind) {
    return {static_cast<uint32_t>(uint64_t(action[kind + "Line"])),
            static_cast<uint32_t>(uint64_t(action[kind + "Column"]))};
  }

  static std::string_view textOf(simdjson::dom::element value) {
    return value.is_null() ? std::string_view() : std::string_view(value);
  }

  static void checkMapping(const maps::SourceMap &map, simdjson::dom::element action) {
    const maps::Segment *segment = map.mappings.find(pointOf(action, "generated"));
    ASSERT_NE(segment, nullptr);
    ASSERT_EQ(segment->source == maps::kNone, action["originalLine"].is_null());
    if (segment->source == maps::kNone)
      return;
    EXPECT_EQ(map.sources[segment->source].url, textOf(action["originalSource"]));
    EXPECT_EQ(segment->original, pointOf(action, "original"));
    EXPECT_EQ(segment->name == maps::kNone ? "" : map.names[segment->name],
              textOf(action["mappedName"]));
  }

  void checkChain(const maps::SourceMap &map, simdjson::dom::element action) const {
    std::deque<maps::SourceMap> further;
    maps::Chain chain(map);
    for (const simdjson::dom::element name : simdjson::dom::array(action["intermediateMaps"]))
      chain = chain.followedBy(further.emplace_back(*load(name))).value();
    const maps::Origin origin =
        chain.follow(*map.mappings.find(pointOf(action, "generated"))).value();
    EXPECT_EQ(origin.source().url, textOf(action["originalSource"]));
    EXPECT_EQ(origin.point, pointOf(action, "original"));
  }

  std::string folder;
};

TEST_F(Conformance, EveryCaseComesOutAsTheIndexSays) {
  const char *corpus = std::getenv("JSPROF_CORPUS");
  if (corpus == nullptr)
    GTEST_SKIP() << "JSPROF_CORPUS is not set";
  folder = std::string(corpus) + "/source-map-tests/";
  simdjson::dom::parser parser;
  const simdjson::dom::array cases = parser.load(folder + "source-map-spec-tests.json")["tests"];
  EXPECT_GT(cases.size(), 90U);
  for (const simdjson::dom::element test : cases) {
    SCOPED_TRACE(std::string_view(test["name"]));
    const Expected<maps::SourceMap> map = load(test["sourceMapFile"]);
    EXPECT_EQ(static_cast<bool>(map), bool(test["sourceMapIsValid"])) << errorOf(map);
    if (!map || test["testActions"].error() != simdjson::SUCCESS)
      continue;
    for (const simdjson::dom::element action : simdjson::dom::array(test["testActions"])) {
      const std::string_view type = action["actionType"];
      if (type == "checkIgnoreList")
        checkIgnoreList(*map, action);
      else if (type == "checkMappingTransitive")
        checkChain(*map, action);
      else
        checkMapping(*map, action);
    }
  }
}

} // namespace
} // namespace jsprof::test
