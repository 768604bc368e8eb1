/* Each hash of xxHash, of a generated message of the given length and with the given seed. */
#define XXH_INLINE_ALL
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

int main(int argc, char **argv) {
    size_t length = strtoul(argv[1], NULL, 10);
    uint64_t seed = strtoull(argv[2], NULL, 10);
    unsigned char *message = malloc(length + 1);
    for (size_t index = 0; index < length; index++)
        message[index] = index * index + length;
    XXH128_hash_t wide = XXH3_128bits_withSeed(message, length, seed);
    printf("%08" PRIx32 " %016" PRIx64 "\n", XXH32(message, length, seed),
           XXH64(message, length, seed));
    printf("%016" PRIx64 "\n", XXH3_64bits_withSeed(message, length, seed));
    printf("%016" PRIx64 "%016" PRIx64 "\n", wide.high64, wide.low64);
    return 0;
}
