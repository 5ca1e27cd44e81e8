// usage: jsprof run workers.mjs COUNT
// Starts workers that each do a little work ten times a second.
import * as os from 'os';

if (os.Worker.parent) {
  for (;; os.sleep(100)) for (let i = 0; i < 1e4; i++);
}
for (let i = 0; i < scriptArgs[1]; i++) new os.Worker('./workers.mjs');
os.sleep(1000);
