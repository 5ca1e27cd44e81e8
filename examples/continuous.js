// Continuous profiling: a service that writes a labelled pprof file every minute.
// usage: jsprof run --manual examples/continuous.js [SECONDS_PER_FILE [FILES]]
import * as profiler from 'jsprof';
import * as os from 'os';

const seconds = Number(scriptArgs[1] ?? 60);
const files = Number(scriptArgs[2] ?? Infinity);

const routes = {
  '/search': () => Array.from({length: 4000}, (_, i) => `item ${(i * 7919) % 4000}`).sort(),
  '/health': () => JSON.stringify({up: true, checks: new Array(2000).fill('ok')}),
};

async function handle(route) {
  await os.sleepAsync(2);
  return routes[route]();
}

let serving = true;
async function serve(tenant, route) {
  // The labels follow each request across its awaits, however the requests interleave.
  while (serving) await profiler.runWithContext({tenant, route}, handle, route);
}

profiler.start({collectCpuTime: true});
const clients = [serve('acme', '/search'), serve('globex', '/search'), serve('acme', '/health')];

for (let file = 1; file <= files; file++) {
  await os.sleepAsync(seconds * 1000);
  // A restart leaves no gap between one profile and the next.
  profiler.stop(file < files).save(`service-${Date.now()}.pb.gz`);
}
serving = false;
await Promise.all(clients);
