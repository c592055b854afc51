import { alike, type SqlFunction } from './sql-function';

const nulls = 'strict';

export const HASH_FUNCTIONS: readonly SqlFunction[] = [
  ...alike('md5 md5_hex md5_binary', { nulls, hash: { of: 'first', algorithm: 'md5' } }),
  ...alike('sha sha1 sha1_hex sha1_binary', { nulls, hash: { of: 'first', algorithm: 'sha1' } }),
  ...alike('sha256 sha2 sha2_hex sha2_binary sha2_256', { nulls, hash: { of: 'first', algorithm: 'sha256' } }),
  ...alike('sha512 sha2_512', { nulls, hash: { of: 'first', algorithm: 'sha512' } }),
  ...alike(
    `sha224 sha384 farm_fingerprint digest standard_hash ora_hash hash8 hash4 crc32 hashtext fnv_hash md5_number murmur3
    spooky_hash_v2_64 func_sha1`,
    { nulls: 'lenient', hash: { of: 'first' } },
  ),
  { name: 'hashbytes', nulls, hash: { of: 'second' } },
  ...alike(
    `hash xxhash64 cityhash64 siphash64 siphash128 farmhash64 murmurhash3_64 murmurhash3_128 halfmd5 checksum
    binary_checksum`,
    { nulls: 'lenient', hash: { of: 'all' } },
  ),
];
