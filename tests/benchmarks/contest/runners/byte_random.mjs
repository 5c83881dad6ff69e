/**
 * The source of randomness that fast-check's generators expect, fed by a fuzzer's bytes.
 * Bytes that spell a number in the range give that number, so that a constant which the fuzzer
 * copies from a comparison arrives as it is.
 */
export class ByteRandom {
  constructor(bytes, position = 0) {
    this.bytes = bytes;
    this.position = position;
  }

  clone() {
    return new ByteRandom(this.bytes, this.position);
  }

  nextInt(min = -(2 ** 31), max = 2 ** 31 - 1) {
    const count = max - min + 1;
    if (count > 2 ** 32) return Number(this.nextBigInt(BigInt(min), BigInt(max)));
    let [value, weight] = [0, 1];
    while (weight < count) {
      value += weight * (this.bytes[this.position++] ?? 0);
      weight *= 256;
    }
    const offset = ((min < 0 && 2 * value >= weight ? value - weight : value) - min) % count;
    return min + (offset < 0 ? offset + count : offset);
  }

  nextBigInt(min, max) {
    const count = max - min + 1n;
    let [value, bits] = [0n, 0];
    while (1n << BigInt(bits) < count) {
      value |= BigInt(this.bytes[this.position++] ?? 0) << BigInt(bits);
      bits += 8;
    }
    const offset = ((min < 0n ? BigInt.asIntN(bits, value) : value) - min) % count;
    return min + (offset < 0n ? offset + count : offset);
  }

  next(bits) {
    return this.nextInt(0, 2 ** bits - 1);
  }

  nextBoolean() {
    return this.next(1) === 1;
  }

  nextDouble() {
    return this.next(53) / 2 ** 53;
  }
}
