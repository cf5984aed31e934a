import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** The only pseudorandom number generator, so that `--seed` determines every result. */
export class Random {
  private readonly generator;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // The first outputs of nearby seeds are correlated.
    this.generator.jump();
  }

  /** Returns a uniform float in [0, 1). */
  nextFloat(): number {
    return uniformFloat64(this.generator);
  }

  /** Returns a uniform integer in [0, limit). */
  nextInt(limit: number): number {
    return uniformInt(this.generator, 0, limit - 1);
  }

  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.nextInt(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }
}
