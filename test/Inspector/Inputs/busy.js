// Never returns to an event loop, under QuickJS or Node. The deadline is for a test that was killed.
function simmer() {
  let total = 0;
  for (let i = 0; i < 1e5; i++) total += [i][0] % 7;
  return total;
}

function cook() {
  console.log('ready');
  globalThis.std?.out.flush();
  for (const deadline = Date.now() + 600_000; Date.now() < deadline; ) simmer();
}

cook();
