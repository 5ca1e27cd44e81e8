// usage: node through-metro.mjs OUTPUT
// Registers two programs with the dev server, cuts them off, and records one once they are back.
import {startDevServer} from './dev-server.mjs';
import {input, jsprof} from './program.mjs';

const metro = await startDevServer();
const programs = ['busy.js', 'until-eof.js'].map(name =>
  jsprof('run', '--metro', metro.url, input(name)),
);
await metro.targets(2);
metro.dropDevices();
for (const program of programs) {
  await program.expect(/ready/);
  await program.expect(/lost the dev server[^]*registered/);
}
await metro.targets(2);

const attach = ['attach', metro.url, '--seconds', '0.5', '-o', process.argv[2]];
console.log(await jsprof(...attach).finished());
console.log(await jsprof(...attach, '--target', 'busy.js').finished());
process.exit();
