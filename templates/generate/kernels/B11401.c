/* Transfers between account records */
void kernel(void) {
    struct account {
        int64_t balance;
        uint16_t sent, received;
        char frozen;
    } accounts[64];
    for (int i = 0; i < 64; i++) {
        struct account opened = {1000, 0, 0, (char)(random_below(8) == 0)};
        accounts[i] = opened;
    }
    for (int i = 0; i < 500; i++) {
        struct account *from = &accounts[random_below(64)], *to = &accounts[random_below(64)];
        int64_t amount = random_below(700);
        if (from->frozen || from->balance < amount)
            continue;
        from->balance -= amount;
        from->sent++;
        to->balance += amount;
        to->received++;
    }
    int64_t money = 0, in_flight = 0;
    for (int i = 0; i < 64; i++) {
        CHECK(accounts[i].balance >= 0 && !(accounts[i].frozen && accounts[i].sent));
        money += accounts[i].balance;
        in_flight += accounts[i].sent - accounts[i].received;
    }
    CHECK(money == 64000 && in_flight == 0);
}
