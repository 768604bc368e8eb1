/* A Feistel cipher, there and back */
void kernel(void) {
    uint32_t keys[16], plain[128], data[128];
    for (int i = 0; i < 16; i++)
        keys[i] = random_word();
    for (int i = 0; i < 128; i++)
        data[i] = plain[i] = random_word();
    for (int decrypting = 0; decrypting < 2; decrypting++) {
        for (int i = 0; i < 128; i += 2) {
            uint32_t left = data[i], right = data[i + 1];
            for (int round = 0; round < 16; round++) {
                uint32_t keyed = right + keys[decrypting ? 15 - round : round];
                uint32_t mixed = left ^ (keyed << 9 | keyed >> 23) * (keyed | 1);
                left = right;
                right = mixed;
            }
            data[i] = right;
            data[i + 1] = left;
        }
        CHECK((memcmp(data, plain, sizeof data) == 0) == decrypting);
    }
}
