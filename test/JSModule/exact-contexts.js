// The context is read in the same instant as the stack.
// UNSUPPORTED: tsan
// RUN: jsprof run --manual %s
import * as profiler from 'jsprof';
import {equal, sampleCount, stopAndList} from './Inputs/testing.js';

const a = {label: 'A'};
const b = {label: 'B'};
function fn0() {
  for (let i = 0; i < 400; i++);
  profiler.setContext(undefined);
  for (let i = 0; i < 400; i++);
}
function fn1() {
  for (let i = 0; i < 800; i++);
}
function fn2() {
  for (let i = 0; i < 800; i++);
}

const expected = ['fn0 A', 'fn0 none', 'fn1 B', 'fn2 none'];
const seen = new Set();
profiler.start({intervalMicros: 100});
for (let restarts = 0; restarts < 5 || seen.size < expected.length; restarts++) {
  while (sampleCount() < 400) {
    profiler.setContext(a);
    fn0();
    profiler.setContext(b);
    fn1();
    profiler.setContext(undefined);
    fn2();
  }
  for (const {name, context} of stopAndList(true))
    if (name.startsWith('fn')) seen.add(`${name} ${context?.label ?? 'none'}`);
}
profiler.stop();
equal([...seen].sort(), expected);
