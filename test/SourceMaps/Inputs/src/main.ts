// An emoji is one column to QuickJS, two to V8 and source maps, and four to Hermes.
(globalThis as any).banner = '🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒🛒 café';

import {Cart} from './cart';
import {hotNamed, warmArrow} from './math';

function repeatFor(millis: number, work: (rounds: number) => unknown): void {
  for (const end = Date.now() + millis; Date.now() < end; ) work(50000);
}

const cart = new Cart(50000);
repeatFor(60, hotNamed);
repeatFor(60, warmArrow);
repeatFor(60, () => cart.total());
repeatFor(60, () => cart.checkout());
