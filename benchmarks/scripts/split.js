// Splits its time 60:30:10: by fixed work or, given a period, by the clock. Gives the time that
// each part really took. ES5, for Hermes.
// eslint-disable-next-line no-unused-vars
function split(now, period, duration) {
  var sink = 0;
  var cycle = now();
  function spin(work, share) {
    if (period) while (now() < cycle + share * period);
    else for (var i = 0; i < work; i++) sink = (sink * 3 + i) & 1023;
  }
  function sixty() { spin(60000, 0.6); }
  function thirty() { spin(30000, 0.9); }
  function ten() { spin(10000, 1); }
  var spent = {sixty: 0, thirty: 0, ten: 0};
  for (var last = cycle, end = cycle + duration; last < end; cycle += period) {
    sixty();
    spent.sixty -= last - (last = now());
    thirty();
    spent.thirty -= last - (last = now());
    ten();
    spent.ten -= last - (last = now());
  }
  return spent;
}
