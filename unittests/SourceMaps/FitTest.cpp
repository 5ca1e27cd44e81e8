#include "MapTesting.h"

namespace jsprof::test {
namespace {

using Fitting = BuildTest;

/// minifiedApp() after an edit that moves everything along.
Build rebuiltApp() {
  Build build = minifiedApp();
  build.script = "var added=\"a statement that moves the whole line along\";" +
                 build.script.replace(0, 3, "let");
  build.pairs[0].generated = "let";
  return build;
}

/// A map in Hermes's manner, for which a column is an address. `gap` is the size of the prelude.
Build bytecodeOf(const Build &bundle, size_t gap = 10) {
  const std::string offsets = "[0," + std::to_string(gap) + "," + std::to_string(gap + 2) + "]";
  return {bundle.script,
          std::string(gap, '.') + "HcMk",
          {{"H", "function h"}, {"c", "(q)}"}, {"M", "function m"}, {"k", "(1)"}},
          "index.bundle",
          false,
          R"("x_hermes_function_offsets":{"0":)" + offsets + "},"};
}

Profile bytecodeProfile() {
  return profileOf(
      "", {{"m", {.address = 12}, {.address = 13}}, {"h", {.address = 10}, {.address = 10}}});
}

TEST_F(Fitting, BytecodeGoesThroughHermessMapAndThenThePackagers) {
  const std::string packager = naming(minifiedApp(), "a.packager.map").files[0];
  const std::string hermes = naming(bytecodeOf(minifiedApp()), "b.hbc.map").files[0];
  naming(bytecodeOf(minifiedApp(), 11), "a.hbc.map");
  for (const SourceMapOptions &options : {SourceMapOptions{.files = {packager, hermes}},
                                          SourceMapOptions{.files = {hermes, packager}},
                                          SourceMapOptions{.directories = {folder / ""}}}) {
    Profile profile = bytecodeProfile();
    ASSERT_OK(symbolicate(profile, options));
    EXPECT_THAT(framesOf(profile), ElementsAre("main app.ts:8:1 at 9:3", "hot app.ts:5:8"));
  }
}

TEST_F(Fitting, BytecodeRefusesAnotherBuildsMapAndThePackagersAlone) {
  Profile profile = bytecodeProfile();
  EXPECT_THAT(
      errorOf(symbolicate(profile, naming(bytecodeOf(minifiedApp(), 12)))),
      HasSubstr("app.js.map does not match p.json: 1 of 2 function addresses are not in it"));
  EXPECT_THAT(errorOf(symbolicate(profile, naming(minifiedApp()))),
              HasSubstr("a map of JavaScript text"));
  EXPECT_EQ(framesOf(profile), framesOf(bytecodeProfile()));
}

TEST_F(Fitting, LinesAndColumnsRefuseAMapOfBytecode) {
  Profile profile = profileOf("app.js", appFrames());
  EXPECT_THAT(errorOf(symbolicate(profile, naming(bytecodeOf(minifiedApp())))),
              HasSubstr("a map of Hermes bytecode"));
}

TEST_F(Fitting, AnotherBuildsMapIsRefusedWithOrWithoutTheScript) {
  const SourceMapOptions options = naming(rebuiltApp());
  Profile remote = profileOf("https://host/app.js", appFrames());
  EXPECT_THAT(errorOf(symbolicate(remote, options)),
              HasSubstr("functions do not start where it has one"));

  Profile local = profileOf(folder / "app.js", appFrames());
  folder.write("app.js", minifiedApp().script);
  EXPECT_THAT(errorOf(symbolicate(local, options)), HasSubstr("do not line up with the text of"));
  folder.write("app.js", rebuiltApp().script);
  EXPECT_THAT(errorOf(symbolicate(local, options)), HasSubstr("which has been rebuilt"));
}

TEST_F(Fitting, TheRightMapServesThoughTheScriptWasRebuilt) {
  Profile profile = profileOf(write(rebuiltApp()), appFrames());
  ASSERT_OK(symbolicate(profile, naming(minifiedApp(), "saved.map")));
  EXPECT_EQ(framesOf(profile), kMappedApp);
}

TEST_F(Fitting, AnEditLateInTheBundleIsNoticed) {
  Build build;
  std::vector<SeenFrame> frames;
  for (int i = 100; i < 200; ++i) {
    const std::string name = "f" + std::to_string(i);
    const std::string head = "function " + name;
    const std::string callee = "g" + std::to_string(i);
    build.source.append(head).append("() {\n  ").append(callee).append("();\n}\n");
    build.script.append(head).append("(){").append(callee).append("()}");
    build.pairs.push_back({head, head});
    build.pairs.push_back({callee, callee});
    frames.push_back({name, positionIn(build.script, head)});
  }
  Profile profile = profileOf("https://host/app.js", frames);
  ASSERT_OK(symbolicate(profile, naming(build)));
  build.script.insert(build.script.find("function f185"), "e();");
  EXPECT_THAT(errorOf(symbolicate(profile, naming(build))),
              HasSubstr("15 of 99 functions do not start"));
}

TEST_F(Fitting, AMapForNoScriptIsAnErrorUnlessThatIsAllowed) {
  SourceMapOptions options = naming(minifiedApp(), "other.js.map");
  Profile profile = profileOf("main.js", {{"run", {40, 1}}, {"step", {50, 1}}});
  EXPECT_THAT(errorOf(symbolicate(profile, options)), HasSubstr("other.js.map does not match"));
  options.requireUse = false;
  const auto result = symbolicate(profile, options);
  ASSERT_OK(result);
  EXPECT_THAT(result->unused.at(folder / "other.js.map").message, HasSubstr("does not match"));
}

TEST_F(Fitting, AProfileThatWasSavedMappedIsLeftAlone) {
  Profile profile = profileOf(folder / "src/app.ts", {{"hot", {5, 8}}});
  ASSERT_OK(symbolicate(profile, naming(minifiedApp())));
  EXPECT_THAT(framesOf(profile), ElementsAre("hot app.ts:5:8"));
}

TEST_F(Fitting, ABadMapOrFolderFailsBeforeAnyProfile) {
  folder.write("bad.map", "{");
  EXPECT_THAT(errorOf(Symbolicator::create({.files = {folder / "bad.map"}})),
              HasSubstr("bad.map is not a valid source map"));
  EXPECT_THAT(errorOf(Symbolicator::create({.files = {folder / "none.map"}})),
              HasSubstr("none.map"));
  EXPECT_THAT(errorOf(Symbolicator::create({.directories = {folder / "none"}})),
              HasSubstr("cannot search"));
}

} // namespace
} // namespace jsprof::test
