/* Draws a picture, writes it as a PNG in memory with stb_image_write and reads it with stb_image.
 */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

int main(int argc, char **argv) {
    int width = atoi(argv[1]), height = atoi(argv[2]), channels = atoi(argv[3]);
    int size = width * height * channels, encoded_size;
    unsigned char *drawn = malloc(size);
    for (int index = 0; index < size; index++)
        drawn[index] = index % width * 9 ^ index / width;
    unsigned char *encoded =
        stbi_write_png_to_mem(drawn, 0, width, height, channels, &encoded_size);
    for (int index = 0; index < encoded_size; index++)
        printf("%02x", encoded[index]);

    unsigned char *decoded =
        stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, 0);
    printf("\n%d x %d x %d, difference %d\n", width, height, channels,
           memcmp(drawn, decoded, size));
    stbi_image_free(decoded);
    if (!stbi_load_from_memory(encoded, encoded_size / 2, &width, &height, &channels, 0))
        puts(stbi_failure_reason());
    return 0;
}
