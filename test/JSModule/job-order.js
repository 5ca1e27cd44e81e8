// With contexts in use, jobs run in the order that they do under qjs, and promises look the same.
// RUN: %qjs -m %s > %t.expected
// RUN: jsprof run -m --interval-us 50 -o %t.pprof %s | diff %t.expected -
// RUN: FileCheck %s < %t.expected
// CHECK: returned a promise
const profiler = await import('jsprof').catch(() => null);
profiler?.setContext({hooks: 'on'});

const log = [];
const say = word => () => void log.push(word);
const thenable = {then: resolve => resolve(log.push('thenable'))};
class Sub extends Promise {}
async function* generator() {
  log.push(yield await thenable);
  return Promise.resolve('last');
}

let ticks = Promise.resolve();
for (let i = 0; i < 16; i++) ticks = ticks.then(say(`tick ${i}`));
const suspended = (async () => log.push(await thenable))();
const values = generator();
await Promise.all([
  ticks,
  (async () => Promise.resolve())().then(say('returned a promise')),
  Promise.reject(0).then(null).finally(say('finally')).catch(say('catch')),
  Promise.race([thenable, Sub.resolve()]).then(say('race')),
  Sub.resolve().then().then(say('subclass')),
  ...['a', 'b', 'c'].map(word => values.next(word).then(({value}) => log.push(value))),
]);
print(log.join('\n'));
print(Reflect.ownKeys(suspended).length, Reflect.ownKeys(values).length, Promise.prototype.then.length);
