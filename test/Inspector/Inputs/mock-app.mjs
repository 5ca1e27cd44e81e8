// usage: node mock-app.mjs OUTPUT
// Records a stand-in for a Hermes app on an Android emulator, which refuses Tracing and has run one
// bundle from the dev server and one from a second server.
import {once} from 'node:events';
import {createServer} from 'node:http';
import {requirePeer} from '../../Inputs/devtools/peers.mjs';
import {startDevServer} from './dev-server.mjs';
import {jsprof} from './program.mjs';

const metro = await startDevServer({
  '/index.bundle': 'function a(){}\n//# sourceMappingURL=index.map?platform=android',
  '/index.map': JSON.stringify({
    version: 3,
    sources: ['/app/Cart.ts'],
    sourcesContent: ['function renderCart() {}'],
    names: ['renderCart'],
    mappings: 'AAAA,SAASA,CAAU,EAAG,CAAC',
  }),
});
const elsewhere = createServer((request, response) => {
  console.log('asked the second server');
  response.end();
});
await once(elsewhere.listen(0, '127.0.0.1'), 'listening');

const frame = (functionName, url) => ({functionName, url, lineNumber: 0, columnNumber: 10});
const bundle = `http://10.0.2.2:${new URL(metro.url).port}/index.bundle?platform=android`;
const profile = {
  nodes: [
    {id: 1, callFrame: frame('(root)', ''), children: [2, 3]},
    {id: 2, callFrame: frame('a', bundle)},
    {id: 3, callFrame: frame('b', `http://127.0.0.1:${elsewhere.address().port}/other.js`)},
  ],
  startTime: 1000,
  endTime: 4000,
  samples: [2, 2, 3],
  timeDeltas: [0, 1000, 1000],
};
const answers = {
  'Tracing.start': {error: {code: -32603, message: 'Debugger domain is expected to be disabled'}},
  'Profiler.start': {result: {}},
  'Profiler.stop': {result: {profile}},
};

const device = new (requirePeer('ws'))(`${metro.url.replace('http', 'ws')}/inspector/device`);
const send = (event, payload) => device.send(JSON.stringify({event, payload}));
device.on('message', data => {
  const {event, payload} = JSON.parse(data);
  if (event === 'getPages') {
    const capabilities = {nativePageReloads: true, nativeSourceCodeFetching: true};
    send(event, [{id: '1', title: 'shop', app: 'shop', capabilities}]);
  } else if (event === 'wrappedEvent') {
    const {id, method} = JSON.parse(payload.wrappedEvent);
    const answer = answers[method] ?? {error: {code: -32601, message: 'unknown'}};
    send(event, {...payload, wrappedEvent: JSON.stringify({id, ...answer})});
  }
});
await metro.targets(1);
console.log(await jsprof('attach', metro.url, '--seconds', '0.01', '-o', process.argv[2]).finished());
process.exit();
