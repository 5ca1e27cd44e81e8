import {sample} from 'jsprof';

class First {
  a = sample();
}
class Second extends First {
  b = sample();
}
class Third extends Second {
  c = sample();
}
class Fourth extends Third {
  d = sample();
}
new Fourth();
