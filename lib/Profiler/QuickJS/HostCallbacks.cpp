#include "HostCallbacks.h"

#include "Value.h"

namespace jsprof::quickjs {

void HostCallbacks::learnTheEngines(JSContext *context) {
  isLearning_ = true;
  evaluate(context, R"js(
    for (const name of ["all", "allSettled", "any"]) Promise[name]([0, {then: f => f()}]).finally(Date);
    (async function* () { for await (const _ of [Promise.reject().finally(Date)]); })().next();
    (async function* () {})().return(Proxy.revocable({}, {}));
    class Sub extends Promise {}
    Sub.resolve(import("")))js");
  for (JSContext *job = nullptr; JS_ExecutePendingJob(JS_GetRuntime(context), &job) > 0;) {
  }
  isLearning_ = false;
}

} // namespace jsprof::quickjs
