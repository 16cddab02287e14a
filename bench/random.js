/**
 * Numbers from 0 up to 1, the same for the same seed, which is not 0. It is Marsaglia's xorshift.
 * @param {number} seed
 */
export function randomNumbers(seed) {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
