// The portable generator: docs/spec/random.md. Seeds and words are BigInts.

const GAMMA = 0x9e3779b97f4a7c15n;
const wrap = (z) => BigInt.asUintN(64, z);

function mix(z) {
  z = wrap((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

export class SplitMix64 {
  constructor(seed) {
    this.state = BigInt(seed);
  }

  // KM-STREAMS
  static forRestart(seed, restart) {
    return new SplitMix64(mix(wrap(BigInt(seed) + BigInt(restart) * GAMMA)));
  }

  // RNG-STREAM
  word() {
    this.state = wrap(this.state + GAMMA);
    return mix(this.state);
  }

  // RNG-DRAW
  uniform() {
    return Number(this.word() >> 11n) / 2 ** 53;
  }

  below(count) {
    return Math.floor(this.uniform() * count);
  }

  // RNG-SUBSET
  subset(rows, size) {
    const list = [...rows];
    for (let i = 0; i < size; i++) {
      const j = i + this.below(list.length - i);
      [list[i], list[j]] = [list[j], list[i]];
    }
    return list.slice(0, size);
  }
}
