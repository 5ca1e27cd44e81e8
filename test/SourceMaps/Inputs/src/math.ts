export function hotNamed(rounds: number): number {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum += (i * i) % 7;
  return sum;
}

export const warmArrow = (rounds: number): number => {
  let sum = 1;
  for (let i = 0; i < rounds; i++) sum = (sum * 31 + i) % 1009;
  return sum;
};
