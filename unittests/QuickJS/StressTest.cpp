// Quick forms of the stress runs. JSPROF_STRESS=N makes each N times as long.

#include "Profiler/Sampling/ProcessProfiler.h"
#include "TestRuntime.h"

#include <random>
#include <thread>

#include <malloc.h>
#include <unistd.h>

namespace jsprof::test {
namespace {

uint64_t scaled(uint64_t amount) {
  const char *factor = std::getenv("JSPROF_STRESS");
  return amount * (factor != nullptr ? std::stoul(factor) : 1);
}

/// Fails the whole run if one step takes a minute.
class Watchdog {
public:
  Watchdog() { feed(); }
  ~Watchdog() { alarm(0); }
  static void feed() { alarm(60); }
};

constexpr const char *kMixedWork = R"(
  function leaf(i) { return Math.abs(i); }
  function thrower() { throw new RangeError(); }
  function* generator() { yield leaf(1); }
  async function later() { await 0; leaf(2); }
  const bound = leaf.bind(null);
  var round = 0;
  function mixed() {
    bound(3); [1].map(leaf); later();
    try { thrower(); } catch {}
    for (const _ of generator());
    const made = eval(`(function made${++round % 4}() { made.cycle = made; leaf(4); })`);
    made();
  })";

/// Whether kMixedWork can call `callee` from `caller`.
bool isPossibleCall(std::string_view caller, std::string_view callee) {
  static const std::multimap<std::string_view, std::string_view> kCalls{
      {"", "(top level)"},
      {"", "later"},
      {"", "(program)"},
      {"", "(idle)"},
      {"(top level)", "mixed"},
      {"mixed", "leaf"},
      {"mixed", "map"},
      {"mixed", "later"},
      {"mixed", "thrower"},
      {"mixed", "generator"},
      {"mixed", "[Symbol.iterator]"},
      {"mixed", "(eval)"},
      {"mixed", "made"},
      {"mixed", "concat"},
      {"mixed", "Promise"},
      {"map", "Array"},
      {"map", "leaf"},
      {"map", "get [Symbol.species]"},
      {"later", "leaf"},
      {"thrower", "RangeError"},
      {"generator", "leaf"},
      {"made", "leaf"},
      {"leaf", "abs"}};
  const auto stem = [](std::string_view name) { return name.starts_with("made") ? "made" : name; };
  const auto [first, last] = kCalls.equal_range(stem(caller));
  return callee == "(garbage collector)" ||
         std::any_of(first, last, [&](const auto &call) { return call.second == stem(callee); });
}

void expectOnlyPossibleStacks(const Profile &profile) {
  const Tables &tables = profile.tables;
  const auto nameOf = [&](StackId stack) {
    return stack == StackId::Root ? "" : tables[tables[tables.leafOf(stack)].definition.name];
  };
  for (uint32_t id = 1; id < tables.stackCount(); ++id)
    ASSERT_TRUE(isPossibleCall(nameOf(tables[StackId{id}].parent), nameOf(StackId{id})))
        << pathOf(tables, StackId{id});
}

size_t heapInUse() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

TEST(Stress, ASoakGivesOnlyPossibleStacksInFlatMemory) {
  const Watchdog watchdog;
  TestRuntime runtime;
  runtime.run(kMixedWork);
  ASSERT_OK(runtime.profiler->start({.interval = SamplingOptions::kMinInterval}));
  size_t heapAtFirst = 0;
  for (uint64_t samples = 0; samples < scaled(kSignalsAreLate ? 2000 : 10'000) && !HasFailure();) {
    Watchdog::feed();
    while (runtime.profiler->sampleCount() < 1000)
      runtime.run("for (let i = 0; i < 20; i++) mixed();");
    const Profile profile = runtime.profiler->restart()->toProfile();
    expectOnlyPossibleStacks(profile);
    samples += profile.threads[0].size();
    JS_RunGC(runtime.runtime);
    heapAtFirst = heapAtFirst != 0 ? heapAtFirst : heapInUse();
    EXPECT_LT(heapInUse(), heapAtFirst + (2 << 20));
  }
}

TEST(Stress, MemoryIsFlatOverRestartsWithNewFunctionsAndContexts) {
  TestRuntime runtime;
  ASSERT_OK(runtime.profiler->start(kFast));
  size_t heapAtFirst = 0;
  for (int64_t round = 0; round < 10'000; ++round) {
    const quickjs::ContextScope request(
        *quickjs::Context::withLabels(runtime.context, {{"id", round}}));
    runtime.run("(async function f" + std::to_string(round) + "() { await 0; here(); })()");
    ASSERT_OK(runtime.profiler->restart());
    if (round == 1000)
      heapAtFirst = heapInUse();
  }
  EXPECT_LT(heapInUse(), heapAtFirst + (256 << 10));
}

/// Random calls of everything that any thread may call.
void meddle(SamplingProfiler &profiler, std::mt19937 random) {
  for (int step = 0; step < 6; ++step) {
    const auto check = [](const Expected<Recording> &recording) {
      if (!recording)
        return;
      const Profile profile = recording->toProfile();
      expectOnlyPossibleStacks(profile);
      EXPECT_TRUE(write(profile, [](std::string_view) { return Status(); }));
    };
    switch (random() % 8) {
    case 0:
      check(profiler.stop());
      break;
    case 1:
      check(profiler.restart());
      break;
    case 2:
      check(profiler.snapshot());
      break;
    case 3:
      if (process::start({.interval = SamplingOptions::kMinInterval})) {
        EXPECT_TRUE(process::stop());
      }
      break;
    case 4:
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 200));
      break;
    default:
      (void)profiler.start({.interval = SamplingOptions::kMinInterval, .collectCpuTime = true});
    }
  }
}

void raceOnce(uint32_t seed) {
  std::mt19937 random(seed);
  std::unique_ptr<TestRuntime> runtime;
  std::vector<std::thread> meddlers;
  std::thread([&] {
    runtime = std::make_unique<TestRuntime>();
    runtime->run(kMixedWork);
    // The first context runs a script of the profiler's own.
    quickjs::Context(runtime->runtime).restore();
    for (int i = 0; i < 2; ++i)
      meddlers.emplace_back([profiler = runtime->profiler, seed = random()] {
        meddle(*profiler, std::mt19937(seed));
      });
    for (auto round = static_cast<int64_t>(random() % 12); round > 0; --round) {
      quickjs::Context::withLabels(runtime->context, {{"round", round}})->restore();
      runtime->run("mixed()");
    }
    if (random() % 2 == 0)
      runtime->profiler->detach();
    if (random() % 2 == 0)
      runtime->free();
  }).join();
  // The runtime may have outlived its thread.
  runtime.reset();
  for (std::thread &meddler : meddlers)
    meddler.join();
}

TEST(Stress, RacesInSeededOrders) {
  const Watchdog watchdog;
  for (uint32_t seed = 0; seed < scaled(200) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Watchdog::feed();
    raceOnce(seed);
  }
}

TEST(Stress, TenThousandStartsAndStopsFinish) {
  const Watchdog watchdog;
  TestRuntime runtime;
  std::atomic<bool> done = false;
  runtime.define("done", [&](int, JSValueConst *) { return JS_NewBool(runtime.context, done); });
  std::thread cycler([&] {
    for (int cycle = 0; cycle < 10'000; ++cycle) {
      EXPECT_TRUE(runtime.profiler->start({.interval = SamplingOptions::kMinInterval}));
      EXPECT_TRUE(runtime.profiler->stop());
    }
    done = true;
  });
  runtime.run("while (!done()) for (let i = 0; i < 100; i++);");
  cycler.join();
}

} // namespace
} // namespace jsprof::test
