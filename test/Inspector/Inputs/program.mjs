import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {fileURLToPath} from 'node:url';

export const input = name => fileURLToPath(new URL(name, import.meta.url));

// Runs `jsprof ARGUMENTS` until it exits or this process does.
export function jsprof(...args) {
  const child = spawn('jsprof', args);
  process.on('exit', () => child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', data => {
      output += data;
      child.emit('output');
    });
  const closed = once(child, 'close');
  return {
    signal: name => child.kill(name),
    // The first match of `pattern` in what it has printed, once there is one.
    async expect(pattern) {
      while (!pattern.test(output)) {
        const ended = await Promise.race([once(child, 'output').then(() => false), closed]);
        if (ended && !pattern.test(output)) throw new Error(`no ${pattern} in:\n${output}`);
      }
      return output.match(pattern)[0];
    },
    async finished() {
      const [status] = await closed;
      return `${output}status ${status}`;
    },
  };
}
