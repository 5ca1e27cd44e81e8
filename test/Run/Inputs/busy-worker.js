import * as os from 'os';

os.Worker.parent.postMessage('started');
for (;;) [];
