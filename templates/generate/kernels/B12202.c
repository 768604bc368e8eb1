/* CRC-32 */
void kernel(void) {
    uint8_t message[260];
    for (int i = 0; i < 256; i++)
        message[i] = (uint8_t)random_word();
    uint32_t crc = 0;
    for (int length = 256; length <= 260; length += 4) {
        crc = 0xffffffff;
        for (int i = 0; i < length; i++) {
            crc ^= message[i];
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
        for (int i = 0; i < 4; i++)
            message[256 + i] = (uint8_t)(~crc >> 8 * i);
    }
    /* Every message that ends with its own CRC has this one. */
    CHECK(~crc == 0x2144df1c);
}
