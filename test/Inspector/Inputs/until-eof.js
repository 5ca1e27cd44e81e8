// Works for a tenant until its standard input ends.
import * as profiler from 'jsprof';
import * as os from 'os';
import * as std from 'std';

function simmer() {
  for (const end = Date.now() + 20; Date.now() < end; );
}

let timer;
function tick() {
  profiler.runWithContext({tenant: 'acme'}, simmer);
  timer = os.setTimeout(tick, 5);
}

os.setReadHandler(0, () => {
  os.setReadHandler(0, null);
  os.clearTimeout(timer);
  console.log('finished');
});
tick();
console.log('ready');
std.out.flush();
