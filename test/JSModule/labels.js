// RUN: jsprof run --manual %s %t
// RUN: jsprof report %t.own.pprof --json --by label:late | FileCheck %s --check-prefix=OWN
// RUN: jsprof report %t.generated.pprof --json --by label:where | FileCheck %s --check-prefix=GENERATED
// OWN: "name":"added after sampling"
// GENERATED: "name":"leaf 1"
import * as profiler from 'jsprof';
import {equal, noTicks, ok, stopAndList, throws} from './Inputs/testing.js';

function leaf() {
  profiler.sample();
}

// A context is held by reference.
const context = {id: 1};
profiler.start(noTicks);
profiler.runWithContext(context, leaf);
context.late = 'added after sampling';
profiler.stop().save(`${scriptArgs[1]}.own.pprof`);

const before = Date.now() * 1000;
profiler.start({...noTicks, collectCpuTime: true, collectAsyncId: true});
profiler.runWithContext(context, leaf);

// A generateLabels that fails loses nothing.
throws(() => profiler.stop(false, () => { throw new Error('mine'); }), /mine/);
throws(() => profiler.stop(false, () => 'text'), /must return an object/);
throws(() => profiler.stop(false, () => profiler.stop()), /cannot be called from generateLabels/);

const profile = profiler.stop(false, ({node, context: sample}) => {
  ok(sample.context === context, 'it gets the very context');
  ok(before <= sample.timestamp && sample.timestamp <= (Date.now() + 1) * 1000, 'the time is right');
  ok(sample.cpuTime >= 0, 'it gets the CPU time');
  equal(sample.asyncId, -1);
  return {where: `${node.name} ${sample.context.id}`};
});
profile.save(`${scriptArgs[1]}.generated.pprof`);

profiler.start({...noTicks, withContexts: false});
profiler.runWithContext(context, leaf);
equal(stopAndList().map(sample => sample.context ?? 'none'), ['none']);

// Each async task has an id of its own, which it keeps across awaits.
profiler.start({...noTicks, collectAsyncId: true});
async function task() {
  leaf();
  await 0;
  leaf();
}
await Promise.all([task(), task()]);
const [first, second, firstAgain, secondAgain] = stopAndList().map(sample => sample.asyncId);
ok(first > 0 && second > 0 && first !== second, 'the ids differ');
equal([firstAgain, secondAgain], [first, second]);
