import { byWord, wordSet } from '../../base/word-set';

const STANDARD = byWord({
  md5: 'md5 md5_hex md5_binary',
  sha1: 'sha sha1 sha1_hex sha1_binary',
  sha256: 'sha256 sha2 sha2_hex sha2_binary sha2_256',
  sha512: 'sha512 sha2_512',
});

/** These hash a list of values, and keep them apart by themselves. */
const OF_LISTS = wordSet(`hash xxhash64 cityhash64 siphash64 siphash128 farmhash64 murmurhash3_64 murmurhash3_128
  halfmd5 checksum binary_checksum`);

const OTHERS = wordSet(`sha224 sha384 farm_fingerprint hashbytes digest standard_hash ora_hash hash8 hash4 crc32
  hashtext fnv_hash md5_number murmur3 spooky_hash_v2_64 func_sha1`);

export const isHashFunction = (name: string): boolean => STANDARD.has(name) || OF_LISTS.has(name) || OTHERS.has(name);

/** A quick test before a model's SQL is parsed. */
export const MENTIONS_HASH = new RegExp(`\\b(?:${[...STANDARD.keys(), ...OF_LISTS, ...OTHERS].join('|')})\\s*\\(`, 'i');

/** The arguments that are hashed. The others choose the algorithm. */
export function hashedArguments<Argument>(name: string, args: readonly Argument[]): readonly Argument[] {
  if (OF_LISTS.has(name)) return args;
  return name === 'hashbytes' ? args.slice(1) : args.slice(0, 1);
}

/** `choice` is the argument that names an algorithm or a size, as in `hashbytes('MD5', x)` and `sha2(x, 512)`. */
export function algorithmOf(name: string, choice: string | undefined): string {
  const chosen = choice === undefined ? name : /^\d+$/.test(choice) ? `sha${choice}` : choice.toLowerCase();
  return (STANDARD.get(chosen) ?? chosen).toUpperCase();
}
