/* Constructing, copying and destroying objects */
#include <vector>

void kernel(void) {
    struct Share {
        int64_t *ledger, amount;
        Share(int64_t *to, int64_t value) : ledger(to), amount(value) {
            *ledger += amount;
        }
        Share(const Share &other) : Share(other.ledger, other.amount) {}
        ~Share() {
            *ledger -= amount;
        }
    };
    int64_t ledger = 0, issued = 0;
    {
        std::vector<Share> shares;
        for (int i = 0; i < 300; i++) {
            shares.emplace_back(&ledger, random_word());
            issued += shares.back().amount;
        }
        std::vector<Share> copies(shares);
        CHECK(ledger == 2 * issued);
    }
    CHECK(ledger == 0);
}
