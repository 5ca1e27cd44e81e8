export class Cart {
  constructor(private readonly rounds: number) {}

  total(): number {
    let sum = 0;
    for (let i = 0; i < this.rounds; i++) sum += i % 13;
    return sum;
  }

  async checkout(): Promise<number> {
    let sum = 0;
    for (let i = 0; i < this.rounds; i++) sum ^= i % 17;
    return sum;
  }
}
