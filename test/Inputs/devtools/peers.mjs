// The npm packages that `utils/test --all` installs.
import {createRequire} from 'node:module';

export const requirePeer = createRequire(`${process.env.JSPROF_PEERS}/`);
