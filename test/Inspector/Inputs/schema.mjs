// usage: node schema.mjs OUTPUT
// Calls each method that the inspector has, and checks the answers and events against the protocol.
import assert from 'node:assert/strict';
import {on, once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {requirePeer} from '../../Inputs/devtools/peers.mjs';
import {input, jsprof} from './program.mjs';

const domains = ['js', 'browser'].flatMap(
  part => requirePeer(`devtools-protocol/json/${part}_protocol.json`).domains,
);

// `name` is Domain.member, and `list` is commands, events or types.
function lookUp(name, list) {
  const [domain, member] = name.split('.');
  const items = domains.find(item => item.domain === domain)[list];
  return {domain, ...items.find(item => (item.name ?? item.id) === member)};
}

function check(value, type, domain, where) {
  if (type.$ref) {
    const named = lookUp(type.$ref.includes('.') ? type.$ref : `${domain}.${type.$ref}`, 'types');
    return check(value, named, named.domain, where);
  }
  if (type.type === 'array') return value.forEach(item => check(item, type.items, domain, where));
  if (type.type === 'integer') return assert(Number.isInteger(value), `${where} is no integer`);
  assert.equal(typeof value, type.type, `${where} is no ${type.type}`);
  if (type.properties) checkMembers(value, type.properties, domain, where);
}

function checkMembers(object, members, domain, where) {
  for (const key of Object.keys(object))
    assert(members.some(member => member.name === key), `${where}.${key} is not in the protocol`);
  for (const member of members)
    if (!member.optional || member.name in object)
      check(object[member.name], member, domain, `${where}.${member.name}`);
}

const program = jsprof('run', '--inspect=0', '-o', process.argv[2], input('busy.js'));
const socket = new (requirePeer('ws'))((await program.expect(/ws:\/\/\S+\n/)).trim());
const messages = on(socket, 'message');
await once(socket, 'open');
await program.expect(/ready/);

// Checks messages up to the event `last`, or else up to the answer to `method`.
async function checkUntil(last, method) {
  for (;;) {
    const message = JSON.parse((await messages.next()).value[0]);
    const name = message.method ?? method;
    const {domain, parameters, returns} = lookUp(name, message.method ? 'events' : 'commands');
    const members = (message.method ? parameters : returns) ?? [];
    checkMembers(message.params ?? message.result, members, domain, name);
    console.log(`ok ${name}`);
    if (name === last) return;
  }
}

async function call(method, params, last = method) {
  socket.send(JSON.stringify({id: 1, method, params}));
  await checkUntil(last, method);
}

await call('Runtime.enable');
await call('Debugger.enable');
await call('Debugger.getScriptSource', {scriptId: '1'});
await call('Profiler.enable');
await call('Profiler.setSamplingInterval', {interval: 500});
await call('Profiler.start');
await sleep(100);
await call('Profiler.stop');
await call('Tracing.start');
await call('Tracing.end', {}, 'Tracing.tracingComplete');
program.signal('SIGUSR1');
await program.expect(/SIGUSR1 again/);
program.signal('SIGUSR1');
await checkUntil('Profiler.consoleProfileFinished');
await program.expect(/wrote/);
process.exit();
