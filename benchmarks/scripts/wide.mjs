// Keeps making new stacks until it is killed.
import {wideStacks} from './workloads.mjs';

for (const work = wideStacks(); ;) work();
