#include "ProfileTesting.h"
#include "Profiler/jsprof_inspector.h"
#include "ScratchFolder.h"

namespace jsprof {
namespace {

using testing::HasSubstr;

TEST(InspectorFromC, ListensAndToggles) {
  const test::ScratchFolder folder;
  jsprof_inspector_options options = JSPROF_INSPECTOR_OPTIONS;
  options.address = "0";
  jsprof_inspector *inspector = jsprof_inspector_start(&options);
  EXPECT_THAT(jsprof_inspector_url(inspector), testing::StartsWith("ws://127.0.0.1:"));

  EXPECT_EQ(jsprof_inspector_toggle(inspector, nullptr), 1);
  EXPECT_EQ(jsprof_inspector_toggle(inspector, (folder / "missing/a.json").c_str()), JSPROF_ERROR);
  EXPECT_EQ(jsprof_inspector_toggle(inspector, (folder / "a.json").c_str()), 0);
  EXPECT_THAT(folder.read("a.json"), HasSubstr("traceEvents"));
  EXPECT_EQ(jsprof_inspector_toggle(inspector, nullptr), 1);
  EXPECT_EQ(jsprof_inspector_toggle(inspector, nullptr), JSPROF_ERROR);
  EXPECT_THAT(jsprof_error(), HasSubstr("no DevTools is open"));
  EXPECT_EQ(jsprof_inspector_toggle(inspector, (folder / "kept.json").c_str()), 0);
  EXPECT_THAT(folder.read("kept.json"), HasSubstr("traceEvents"));
  jsprof_inspector_stop(inspector);
}

TEST(InspectorFromC, TakesMessagesFromTheHost) {
  const jsprof_inspector_options options = JSPROF_INSPECTOR_OPTIONS;
  jsprof_inspector *inspector = jsprof_inspector_start(&options);
  std::string received;
  const auto send = [](void *into, const char *message, size_t size) {
    static_cast<std::string *>(into)->append(message, size);
  };
  const int client = jsprof_inspector_connect(inspector, send, &received);
  EXPECT_EQ(jsprof_inspector_dispatch(inspector, client, "{", 1), 0);
  EXPECT_THAT(received, HasSubstr("-32700"));
  EXPECT_EQ(jsprof_inspector_disconnect(inspector, client), 0);
  EXPECT_EQ(jsprof_inspector_dispatch(inspector, client, "{", 1), JSPROF_ERROR);
  jsprof_inspector_stop(inspector);
}

TEST(InspectorFromC, SaysWhyItCannotStart) {
  jsprof_inspector_options options = JSPROF_INSPECTOR_OPTIONS;
  options.metro = "no address";
  jsprof_inspector *inspector = jsprof_inspector_start(&options);
  EXPECT_THAT(jsprof_error(), HasSubstr("is not an address"));
  EXPECT_EQ(jsprof_inspector_toggle(inspector, nullptr), JSPROF_ERROR);
  jsprof_inspector_stop(inspector);
}

} // namespace
} // namespace jsprof
