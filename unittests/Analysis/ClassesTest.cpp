#include "ProfileTesting.h"

#include "Profiler/Analysis/Classes.h"

namespace jsprof::test {
namespace {

std::string classify(std::string_view script, FunctionKind kind = FunctionKind::JavaScript,
                     Mapping mapping = Mapping::None) {
  Tables tables;
  const Origin origin = originOf(
      tables, tables.intern(Function{{tables.intern("f"), tables.intern(script)}, kind, mapping}));
  return std::string(nameOf(origin.category)) + (origin.package.empty() ? "" : " ") +
         origin.package;
}

TEST(Classes, FindsPackages) {
  EXPECT_EQ(classify("node_modules/react/index.js"), "dependency react");
  EXPECT_EQ(classify("file:///a/node_modules/@babel/core/lib/x.js"), "dependency @babel/core");
  EXPECT_EQ(classify("/a/node_modules/outer/node_modules/inner/x.js"), "dependency inner");
  EXPECT_EQ(classify("/a/node_modules/.pnpm/@s+p@1.0.0/node_modules/@s/p/x.js"), "dependency @s/p");
  EXPECT_EQ(classify(R"(C:\a\node_modules\@s\p\x.js)"), "dependency @s/p");
  EXPECT_EQ(classify("webpack://app/./node_modules/lodash/map.js"), "dependency lodash");
  EXPECT_EQ(classify("/node_modules/.vite/deps/chunk.js"), "dependency");
}

TEST(Classes, APackagesOwnMapDoesNotLeadOutOfIt) {
  Tables tables;
  const auto originIn = [&](std::string_view generated, std::string_view source) {
    return originOf(tables,
                    tables.intern(Function{.definition = {.script = tables.intern(source)},
                                           .mapping = Mapping::Mapped,
                                           .generated = {.script = tables.intern(generated)}}));
  };
  EXPECT_EQ(originIn("node_modules/lib/index.js", "webpack://lib/src/a.js").package, "lib");
  EXPECT_EQ(originIn("node_modules/lib/index.js", "webpack://lib/node_modules/x/a.js").package,
            "x");
  EXPECT_EQ(originIn("node_modules/.cache/main.js", "src/a.js").category, Category::App);
}

TEST(Classes, LookalikesAreTheApp) {
  EXPECT_EQ(classify("/a/my_node_modules/x/y.js"), "app");
  EXPECT_EQ(classify("/a/node_modules.js"), "app");
  EXPECT_EQ(classify("native.js"), "app");
  EXPECT_EQ(classify(""), "app");
  EXPECT_EQ(classify("", FunctionKind::Eval), "app");
}

TEST(Classes, KindsAndSchemesDecideTheRest) {
  EXPECT_EQ(classify("node:internal/fs"), "runtime");
  EXPECT_EQ(classify("", FunctionKind::Collector), "runtime");
  EXPECT_EQ(classify("", FunctionKind::Builtin), "native");
  EXPECT_EQ(classify("", FunctionKind::Host), "native");
  EXPECT_EQ(classify("vendor/x.js", FunctionKind::JavaScript, Mapping::Ignored), "dependency");
}

} // namespace
} // namespace jsprof::test
