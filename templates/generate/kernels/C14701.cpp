/* Throwing and catching exceptions */
void kernel(void) {
    struct Unwound {
        int &count;
        ~Unwound() {
            count++;
        }
    };
    int unwound = 0;
    uint32_t balance = 0;
    for (int i = 0; i < 8; i++) {
        try {
            Unwound guard{unwound};
            uint32_t value = random_word();
            balance += value;
            throw value;
        } catch (uint32_t caught) {
            balance -= caught;
        }
    }
    CHECK(balance == 0 && unwound == 8);
}
