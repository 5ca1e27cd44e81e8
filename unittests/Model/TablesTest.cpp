#include "ProfileTesting.h"
#include "Profiler/Model/TableImporter.h"

namespace jsprof::test {
namespace {

TEST(Tables, StoresEachStackOnce) {
  Tables tables;
  const StackId first = addPath(tables, "main;parse");
  addPath(tables, "main;print");
  EXPECT_EQ(addPath(tables, "main;parse"), first);
  EXPECT_EQ(tables.stackCount(), 4U);
}

TEST(Tables, KeepsFunctionsOfOneNameApart) {
  Tables tables;
  EXPECT_NE(tables.addFunction("run", "a.js", {1, 1}), tables.addFunction("run", "a.js", {9, 1}));
  EXPECT_NE(tables.addFunction("run", "a.js", {1, 1}), tables.addFunction("run", "b.js", {1, 1}));
}

TEST(Tables, FindsItsRowsAgainAfterCompacting) {
  Tables tables;
  for (int i = 0; i < 1000; ++i)
    tables.intern(std::to_string(i));
  const StringId id = tables.intern("500");
  tables.compact();
  EXPECT_EQ(tables.intern("500"), id);
  EXPECT_EQ(tables.stringCount(), 1001U);
}

TEST(Tables, StoresEqualLabelSetsOnceInAnyOrder) {
  Tables tables;
  const LabelSetId id = tables.intern(Labels{{"route", "/"}, {"attempt", 2}});
  EXPECT_EQ(tables.intern(Labels{{"attempt", 2}, {"route", "/"}}), id);
  EXPECT_NE(tables.intern(Labels{{"attempt", "2"}, {"route", "/"}}), id);
  EXPECT_EQ(tables.labelsOf(id), (Labels{{"attempt", 2}, {"route", "/"}}));
  EXPECT_EQ(tables.intern(Labels{}), LabelSetId::Empty);
}

TEST(TableImporter, CopiesAVeryDeepStack) {
  Tables from;
  const FrameId frame = from.intern(StackFrame{from.addFunction("down")});
  StackId stack = StackId::Root;
  for (int depth = 0; depth < 200'000; ++depth)
    stack = from.push(stack, frame);
  Tables to;
  addPath(to, "other");
  EXPECT_EQ(pathOf(to, TableImporter(from, to)(stack)), pathOf(from, stack));
}

} // namespace
} // namespace jsprof::test
