/* A host with an event loop and a host function, and the five calls that profile it.
 * usage: embed-c [OUTPUT] */

#define _POSIX_C_SOURCE 200809L

#include <Profiler/jsprof.h>
#include <quickjs.h>

#include <poll.h>
#include <stdio.h>
#include <string.h>

static const char script[] =
    "function smooth(values) {\n"
    "  return values.map((value, i) => (value + (values[i - 1] ?? 0)) / 2);\n"
    "}\n"
    "function onTick() {\n"
    "  let values = new Array(2000).fill(readSensor());\n"
    "  for (let pass = 0; pass < 20; pass++) values = smooth(values);\n"
    "}\n";

/* It blocks, and needs no change for that: the profiler sends no signal to a thread in the host. */
static JSValue read_sensor(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  (void)self, (void)argc, (void)argv;
  if (poll(NULL, 0, 2) != 0)
    return JS_ThrowInternalError(ctx, "the sensor was interrupted");
  return JS_NewFloat64(ctx, 21.5);
}

/* Takes the reference to `result`. */
static int failed(JSContext *ctx, JSValue result) {
  const int threw = JS_IsException(result);
  if (threw) {
    result = JS_GetException(ctx);
    const char *message = JS_ToCString(ctx, result);
    fprintf(stderr, "%s\n", message);
    JS_FreeCString(ctx, message);
  }
  JS_FreeValue(ctx, result);
  return threw;
}

static int run_app(JSContext *ctx) {
  const JSValue global = JS_GetGlobalObject(ctx);
  JS_SetPropertyStr(ctx, global, "readSensor", JS_NewCFunction(ctx, read_sensor, "readSensor", 0));
  int status = failed(ctx, JS_Eval(ctx, script, strlen(script), "app.js", JS_EVAL_TYPE_GLOBAL));

  const JSValue on_tick = JS_GetPropertyStr(ctx, global, "onTick");
  for (int tick = 0; tick < 40 && status == 0; ++tick) {
    poll(NULL, 0, 5);
    status = failed(ctx, JS_Call(ctx, on_tick, JS_UNDEFINED, 0, NULL));
    for (JSContext *job = NULL; JS_ExecutePendingJob(JS_GetRuntime(ctx), &job) > 0;) {
    }
  }
  JS_FreeValue(ctx, on_tick);
  JS_FreeValue(ctx, global);
  return status;
}

int main(int argc, char **argv) {
  const char *output = argc > 1 ? argv[1] : "app.cpuprofile";
  JSRuntime *rt = JS_NewRuntime();
  JSContext *ctx = JS_NewContext(rt);

  jsprof *profiler = jsprof_attach(ctx);
  if (profiler == NULL || jsprof_start(profiler, NULL) != 0)
    fprintf(stderr, "running without a profile: %s\n", jsprof_error());

  const int status = run_app(ctx);

  if (jsprof_stop(profiler) == 0 && jsprof_save(profiler, output) != 0)
    fprintf(stderr, "%s\n", jsprof_error());
  jsprof_detach(profiler);

  JS_FreeContext(ctx);
  JS_FreeRuntime(rt);
  return status;
}
