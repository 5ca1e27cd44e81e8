// RUN: jsprof run --manual %s %t
// RUN: jsprof diff %t.cpuprofile %t.data | FileCheck %s
// CHECK: No function changed.
import * as profiler from 'jsprof';
import {equal, nodesOf, noTicks, ok, throws} from './Inputs/testing.js';

function leaf() {
  profiler.sample();
}
function twice() {
  leaf();
  leaf();
}
function record(options) {
  profiler.start({...noTicks, ...options});
  twice();
  return profiler.stop();
}
const describe = root =>
  nodesOf(root)
    .filter(node => ['twice', 'leaf'].includes(node.name))
    .map(node => `${node.name} ${node.scriptName.split('/').pop()}:${node.lineNumber} ${node.hitCount}`);

const profile = record();
equal(profile.topDownRoot.name, '(root)');
equal(describe(profile.topDownRoot), ['twice profile.js:10 0', 'leaf profile.js:7 2']);
equal(describe(record({lineNumbers: true}).topDownRoot), [
  'twice profile.js:11 0',
  'leaf profile.js:8 1',
  'twice profile.js:12 0',
  'leaf profile.js:8 1',
]);

// A node's children are made when they are first asked for, and then kept.
const {topDownRoot} = record();
ok(Object.getOwnPropertyDescriptor(topDownRoot, 'children').get, 'children are lazy');
ok(topDownRoot.children === topDownRoot.children, 'children are kept');

equal([...profile.encode().slice(0, 2)], [0x1f, 0x8b]);
equal(JSON.parse(String.fromCharCode(...profile.encode('cpuprofile'))), profile.toJSON());
throws(() => profile.encode('png'), /RangeError: .*png.*cpuprofile/);
throws(() => profile.save('/no/such/folder/a.json'), /cannot write \/no\/such\/folder\/a.json/);
profile.save(`${scriptArgs[1]}.cpuprofile`);
profile.save(`${scriptArgs[1]}.data`, 'trace');
