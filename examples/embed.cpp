// A host that labels each tenant's requests, marks them on the timeline, and saves two formats.
// usage: embed-cpp

#include <Profiler/QuickJS/QuickJS.h>
#include <quickjs.h>

#include <iostream>

namespace {

/// Ends the example at the first failure.
template <typename Outcome> Outcome checked(Outcome outcome) {
  if (!outcome) {
    std::cerr << outcome.error().message << '\n';
    std::exit(1);
  }
  return outcome;
}

void evaluate(JSContext *context, const std::string &source, const char *name) {
  JS_FreeValue(context, JS_Eval(context, source.c_str(), source.size(), name, JS_EVAL_TYPE_GLOBAL));
}

} // namespace

int main() {
  using namespace jsprof;
  JSRuntime *runtime = JS_NewRuntime();
  JSContext *context = JS_NewContext(runtime);
  const std::shared_ptr<SamplingProfiler> profiler =
      *checked(quickjs::attach(context, {.name = "service"}));
  evaluate(context, R"js(
    function render(rows) { return Array.from({length: rows}, (_, i) => `<li>${i}`).join(""); }
    async function handle(rows) { await null; return render(rows); })js",
           "service.js");

  (void)checked(profiler->start({.interval = 500 * kMicrosecond, .collectCpuTime = true}));
  for (int request = 0; request < 60; ++request) {
    const bool isLarge = request % 3 == 0;
    const quickjs::ContextScope labelled(
        *checked(quickjs::Context::withLabels(context, {{"tenant", isLarge ? "acme" : "tiny"}})));
    evaluate(context, isLarge ? "handle(20000)" : "handle(2000)", "request.js");
  }
  // The rendering happens only now, and each job still has the labels of its request.
  const Nanos start = profiler->now();
  for (JSContext *job = nullptr; JS_ExecutePendingJob(runtime, &job) > 0;) {
  }
  profiler->mark({"rendering", start, profiler->now()});

  const Profile profile = checked(profiler->stop())->toProfile();
  for (const char *path : {"service.json", "service.pb.gz"})
    (void)checked(save(profile, path));

  JS_FreeContext(context);
  JS_FreeRuntime(runtime);
}
