/* Building and walking a binary search tree */
void kernel(void) {
    struct node {
        struct node *child[2];
        uint32_t key;
    } nodes[96], *path[96], *root = NULL;
    for (int i = 0; i < 96; i++) {
        struct node **place = &root, leaf = {{NULL, NULL}, random_word()};
        while (*place)
            place = &(*place)->child[leaf.key > (*place)->key];
        nodes[i] = leaf;
        *place = &nodes[i];
    }
    int depth = 0, visited = 0;
    for (uint32_t previous = 0; root || depth > 0; root = root->child[1], visited++) {
        for (; root; root = root->child[0])
            path[depth++] = root;
        root = path[--depth];
        CHECK(previous <= root->key);
        previous = root->key;
    }
    CHECK(visited == 96);
}
