#include "Builders.h"

#include "Profiler/Analysis/Functions.h"

#include <random>
#include <set>

namespace jsprof::test {
namespace {

/// Stacks of a few functions with a few call sites each, so that most recurse and many merge.
Profile randomProfile(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Burst> bursts(60);
  for (Burst &burst : bursts) {
    burst.samples = random() % 4;
    burst.stack.resize(1 + random() % 7);
    for (Site &site : burst.stack)
      site = {.name = std::string(1, static_cast<char>('a' + random() % 4)),
              .line = static_cast<uint32_t>(random() % 3)};
  }
  return profileOf(bursts);
}

std::vector<FunctionId> functionsOn(const Tables &tables, StackId stack) {
  std::vector<FunctionId> leafFirst;
  for (; stack != StackId::Root; stack = tables[stack].parent)
    leafFirst.push_back(tables.leafOf(stack));
  return leafFirst;
}

TEST(CallTree, CostsAgreeWithWalkingEverySample) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Profile profile = randomProfile(seed);
    std::map<FunctionId, Cost> expected;
    for (const StackId stack : profile.threads[0].stacks) {
      const std::vector<FunctionId> functions = functionsOn(profile.tables, stack);
      expected[functions.front()].self += {kMillisecond, 1};
      for (const FunctionId function : std::set(functions.begin(), functions.end()))
        expected[function].total += {kMillisecond, 1};
    }
    std::map<FunctionId, Cost> actual;
    for (const auto &[function, cost] : functionCosts(CallTree(profile)))
      actual[function] = cost;
    EXPECT_EQ(actual, expected) << "seed " << seed;
  }
}

TEST(CallTree, CallsAgreeWithWalkingEverySample) {
  using Edge = std::pair<FunctionId, FunctionId>;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Profile profile = randomProfile(seed);
    std::map<Edge, int64_t> expected;
    for (const StackId stack : profile.threads[0].stacks) {
      const std::vector<FunctionId> functions = functionsOn(profile.tables, stack);
      std::set<Edge> edges;
      for (size_t index = 1; index < functions.size(); ++index)
        edges.emplace(functions[index], functions[index - 1]);
      for (const Edge &edge : edges)
        ++expected[edge];
    }
    const CallTree tree(profile);
    std::map<Edge, int64_t> fromCallers;
    std::map<Edge, int64_t> fromCallees;
    for (const auto &[subject, callers, callees] : neighboursOf(tree, functionCosts(tree), 99)) {
      for (const Call &call : callers)
        fromCallers[{call.function, subject.function}] = call.weight.samples;
      for (const Call &call : callees)
        fromCallees[{subject.function, call.function}] = call.weight.samples;
    }
    EXPECT_EQ(fromCallers, expected) << "seed " << seed;
    EXPECT_EQ(fromCallees, expected) << "seed " << seed;
  }
}

TEST(CallTree, PathsMergeCallSites) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Profile profile = randomProfile(seed);
    std::map<std::vector<FunctionId>, int64_t> expected;
    for (const StackId stack : profile.threads[0].stacks)
      ++expected[functionsOn(profile.tables, stack)];
    std::map<std::vector<FunctionId>, int64_t> actual;
    for (const Path &path : hottestPaths(profile.tables, CallTree(profile), 999))
      actual[path.functions] = path.weight.samples;
    EXPECT_EQ(actual, expected) << "seed " << seed;
  }
}

TEST(CallTree, HandlesAHundredThousandFramesOfRecursion) {
  const Profile profile = profileOf({{std::vector<Site>(100'000, {"f"}), 3}});
  const CallTree tree(profile);
  const std::vector<FunctionCost> functions = functionCosts(tree);
  ASSERT_EQ(functions.size(), 1U);
  EXPECT_EQ(millis(functions[0].cost.total.value), 3);
  const Path path = hottestPaths(profile.tables, tree, 1).at(0);
  EXPECT_EQ(path.depth, 100'000U);
  EXPECT_EQ(path.functions.size(), Path::kMostFunctions);
}

TEST(CallTree, OneDefinitionFromTwoBuildsIsOneFunction) {
  Profile profile = timelineOf({"a", "b"});
  Tables &tables = profile.tables;
  for (const uint32_t build : {0, 1}) {
    const Function mapped{.definition = {tables.intern("parse"), tables.intern("parse.ts"), {3, 1}},
                          .mapping = Mapping::Mapped,
                          .generated = {.position = {1, 100 + build}}};
    profile.threads[0].stacks[build] =
        tables.push(StackId::Root, tables.intern(StackFrame{tables.intern(mapped)}));
  }
  const std::vector<FunctionCost> functions = functionCosts(CallTree(profile));
  ASSERT_EQ(functions.size(), 1U);
  EXPECT_EQ(functions[0].cost.self.samples, 2);
}

} // namespace
} // namespace jsprof::test
