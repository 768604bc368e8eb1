/* Insertion into a sorted linked list */
void kernel(void) {
    struct link {
        struct link *next;
        uint32_t key;
    } links[96], *first = NULL;
    for (int i = 0; i < 96; i++) {
        struct link **place = &first;
        links[i].key = random_word();
        while (*place && (*place)->key < links[i].key)
            place = &(*place)->next;
        links[i].next = *place;
        *place = &links[i];
    }
    int count = 0;
    for (; first; first = first->next, count++)
        CHECK(!first->next || first->key <= first->next->key);
    CHECK(count == 96);
}
