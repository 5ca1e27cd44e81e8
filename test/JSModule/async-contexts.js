// RUN: jsprof run --interval-us 50 -o %t.pprof %s
import {getContext, runWithContext, setContext} from 'jsprof';
import * as os from 'os';
import {equal, ok, throws} from './Inputs/testing.js';

const outer = {};
const inner = {};
equal(runWithContext(outer, (a, b) => a + b, 1, 2), 3);
runWithContext(outer, () => {
  runWithContext(inner, () => ok(getContext() === inner, 'it nests'));
  throws(() => runWithContext(inner, () => { throw new Error('mine'); }), /mine/);
  ok(getContext() === outer, 'it restores');
});
ok(getContext() === undefined, 'it leaves nothing set');

const later = value => new Promise(resolve => os.setTimeout(() => resolve(value), 1));
const shared = later();
const failing = () => later().then(() => Promise.reject(new Error('expected')));

// Each calls `check` wherever it resumes.
const ways = {
  async await(check) {
    for (const awaited of [0, Promise.resolve(), later(), shared]) check(await awaited);
  },
  async rejection(check) {
    try {
      await failing();
    } catch {
      check();
    }
  },
  async nested(check) {
    check(await (async () => check(await later()))());
    check(await (async () => later())());
  },
  then: check => later().then(check).then(() => shared).then(check),
  sharedPromise: check => shared.then(check),
  catch: check => failing().catch(check),
  finally: check => later().finally(check).then(check),
  async combinators(check) {
    for (const name of ['all', 'allSettled', 'any', 'race'])
      check(await Promise[name]([later().then(check), shared]).then(check));
  },
  async thenables(check) {
    const thenable = {then: resolve => os.setTimeout(() => resolve(check()), check() ?? 0)};
    check(await thenable);
    await Promise.resolve().then(() => thenable).then(check);
    await (async () => thenable)();
  },
  async generators(check) {
    async function* values() {
      try {
        check(yield check(await later()));
        yield* [later(), 2];
        check();
        yield 3;
      } finally {
        check(await later());
      }
    }
    for await (const value of values()) if (check() ?? value === 3) break;
    for await (const value of [later(), shared]) check(value);
    check();
  },
  frozenGenerator: check => Object.freeze((async function* () { yield check(await later()); })()).next(),
  timers: check => new Promise(resolve => os.setTimeout(() => resolve(check()), 2)),
  async sleepAsync(check) {
    check(await os.sleepAsync(1));
  },
};

const wrong = new Set();
const tasks = [];
for (let copy = 0; copy < 20; copy++) {
  for (const [name, way] of Object.entries(ways)) {
    // Tasks with no context run among the others, and must pick none up.
    const context = copy % 4 ? {name, copy} : undefined;
    let checks = 0;
    const check = () => {
      checks++;
      if (getContext() !== context) wrong.add(name);
    };
    tasks.push(runWithContext(context, way, check).then(() => ok(checks > 0, `${name} checks`)));
  }
}
await Promise.all(tasks);
equal([...wrong], []);
ok(getContext() === undefined, 'nothing leaks out');

// A context that a task sets stays with that task.
async function owner() {
  setContext(inner);
  await later();
  ok(getContext() === inner, 'the task keeps its context');
}
const owning = owner();
ok(getContext() === undefined, 'its caller does not get it');
await owning;
ok(getContext() === undefined, 'nor does whoever awaits it');
