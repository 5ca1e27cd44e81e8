// No blocking call is ever cut short, wherever the host makes it.

#include "QuickJS/Fork.h"
#include "TestRuntime.h"

#include <thread>

#include <poll.h>

namespace jsprof::test {
namespace {

class Blocking : public testing::Test {
public:
  static constexpr int kWaits = 5000;

  /// Sleeps and polls by turns. Neither is restarted after a signal.
  void wait() {
    const timespec brief{.tv_nsec = 30 * kMicrosecond};
    cutShort +=
        (++waits % 2 == 0 ? nanosleep(&brief, nullptr) : ppoll(nullptr, 0, &brief, nullptr)) != 0;
  }

  void SetUp() override {
    runtime.define("wait", [&](int, JSValueConst *) { return wait(), JS_UNDEFINED; });
    runtime.define("more",
                   [&](int, JSValueConst *) { return JS_NewBool(runtime.context, more()); });
    runtime.run("function work() { for (let i = 0; i < 2000; i++); }");
    JS_SetRuntimeOpaque(runtime.runtime, this);
    ASSERT_OK(runtime.profiler->start(kFast));
  }

  bool more() const { return waits < kWaits || runtime.profiler->sampleCount() < 500; }

  /// The signals must really have been flying, and the wait must have been seen.
  void expectUndisturbed(const std::string &waitingPath) const {
    const Profile profile = runtime.stop();
    EXPECT_EQ(cutShort, 0) << "of " << waits;
    EXPECT_THAT(distinctPaths(profile), testing::Contains(waitingPath));
    EXPECT_TRUE(kSignalsAreLate || percentEndingIn(profile, "work") > 0);
  }

  static Blocking &of(JSRuntime *runtime) {
    return *static_cast<Blocking *>(JS_GetRuntimeOpaque(runtime));
  }

  TestRuntime runtime;
  int waits = 0;
  int cutShort = 0;
};

TEST_F(Blocking, InAHostFunction) {
  runtime.run("function caller() { wait(); } while (more()) { work(); caller(); }");
  expectUndisturbed("(top level);caller;wait");
}

TEST_F(Blocking, AfterACallback) {
  runtime.define("callThenWait", [&](int, JSValueConst *argv) {
    const JSValue result = JS_Call(runtime.context, argv[0], JS_UNDEFINED, 0, nullptr);
    wait();
    return result;
  });
  runtime.run("while (more()) callThenWait(work);");
  expectUndisturbed("(top level);callThenWait");
}

TEST_F(Blocking, InAnEventLoop) {
  while (more()) {
    runtime.run("Promise.resolve().then(work), work()");
    wait();
  }
  expectUndisturbed("(idle)");
}

TEST_F(Blocking, InClosuresJobsFinalizersAndModuleLoaders) {
  const JSClassID id = quickjs::fork::newClassId();
  const JSClassDef definition{.class_name = "File",
                              .finalizer = [](JSRuntime *runtime, JSValue) { of(runtime).wait(); }};
  JS_NewClass(runtime.runtime, id, &definition);
  JS_SetModuleLoaderFunc(
      runtime.runtime, nullptr,
      [](JSContext *context, const char *, void *) -> JSModuleDef * {
        of(JS_GetRuntime(context)).wait();
        JS_ThrowReferenceError(context, "no such module");
        return nullptr;
      },
      nullptr);
  runtime.define("newClosure", [&](int, JSValueConst *) {
    JS_EnqueueJob(
        runtime.context,
        [](JSContext *context, int, JSValueConst *) {
          return of(JS_GetRuntime(context)).wait(), JS_UNDEFINED;
        },
        0, nullptr);
    JSValue file = JS_NewObjectClass(runtime.context, static_cast<int>(id));
    const JSValue closure = JS_NewCFunctionData(
        runtime.context,
        [](JSContext *context, JSValueConst, int, JSValueConst *, int, JSValue *) {
          return of(JS_GetRuntime(context)).wait(), JS_UNDEFINED;
        },
        0, 0, 1, &file);
    JS_FreeValue(runtime.context, file);
    return closure;
  });
  while (more())
    runtime.run("work(); newClosure()(); work(); import('nowhere').catch(work);");
  expectUndisturbed("(top level);");
}

TEST_F(Blocking, WhenStartedFromAnotherThreadMidWait) {
  std::atomic<bool> done = false;
  std::thread restarter([&] {
    while (!done) {
      (void)runtime.profiler->stop();
      (void)runtime.profiler->start(kFast);
      std::this_thread::sleep_for(std::chrono::microseconds(400));
    }
  });
  runtime.run("for (let i = 0; i < 5000; i++) { work(); wait(); }");
  done = true;
  restarter.join();
  EXPECT_EQ(cutShort, 0);
}

} // namespace
} // namespace jsprof::test
