/* A state machine that counts words and numbers */
void kernel(void) {
    char text[1024];
    int length = 0, made[2] = {0, 0}, found[2] = {0, 0};
    while (length < 1000) {
        int is_number = random_below(2);
        made[is_number]++;
        for (int left = random_below(8); left >= 0; left--)
            text[length++] = (char)((is_number ? '0' : 'a') + random_below(10));
        text[length++] = ' ';
    }
    enum { BETWEEN, IN_WORD, IN_NUMBER } state = BETWEEN;
    for (int i = 0; i < length; i++) {
        switch (state) {
        case BETWEEN:
            state = text[i] > '9' ? IN_WORD : IN_NUMBER;
            break;
        case IN_WORD:
        case IN_NUMBER:
            if (text[i] == ' ') {
                found[state == IN_NUMBER]++;
                state = BETWEEN;
            }
        }
    }
    CHECK(found[0] == made[0] && found[1] == made[1]);
}
