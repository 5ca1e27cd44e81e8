// An emoji is one column to QuickJS, two to V8 and source maps, and four to Hermes.
(globalThis as any).banner = '🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒 café';

import {Cart} from './cart';
import {hotNamed, warmArrow} from './math';

function repeatFor(millis: number, jobs: ((rounds: number) => unknown)[]): void {
  // Turns are counted as well as time, so that every job is sampled on a busy machine too.
  const end = Date.now() + millis;
  for (let turn = 0; turn < 40 || Date.now() < end; turn++) {
    for (let job = 0; job < jobs.length; job++) jobs[job](20000);
  }
}

// Hermes samples a tenth as often as the others.
const millis = 'HermesInternal' in globalThis ? 1500 : 200;
const cart = new Cart(20000);
repeatFor(millis, [hotNamed, warmArrow, () => cart.total(), () => cart.checkout()]);
