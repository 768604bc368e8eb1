/* Connected components by union and find */
static int find_root(uint16_t *parent, int vertex) {
    for (; parent[vertex] != vertex; vertex = parent[vertex])
        parent[vertex] = parent[parent[vertex]];
    return vertex;
}

void kernel(void) {
    uint16_t parent[256];
    int colours = 2 << random_below(4), components = 256, start = random_below(256);
    for (int i = 0; i < 256; i++)
        parent[i] = (uint16_t)i;
    /* Edges join vertices of one colour: first at random, then in a ring. */
    for (int edge = 0; edge < 512; edge++) {
        int from = (start + edge * 77) % 256;
        int to = (from + colours * (edge < 256 ? random_below(8) : 1)) % 256;
        int root = find_root(parent, from), other = find_root(parent, to);
        components -= root != other;
        parent[root] = (uint16_t)other;
    }
    CHECK(components == colours);
}
