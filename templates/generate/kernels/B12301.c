/* Shortest paths by Dijkstra's algorithm */
void kernel(void) {
    uint8_t length[32][32], settled[32] = {0};
    int distance[32];
    for (int from = 0; from < 32; from++) {
        distance[from] = from ? 9999 : 0;
        for (int to = 0; to < 32; to++)
            length[from][to] = (uint8_t)(1 + random_below(255));
    }
    for (int round = 0; round < 32; round++) {
        int nearest = 0, least = 99999;
        for (int i = 0; i < 32; i++)
            if (!settled[i] && distance[i] < least)
                least = distance[nearest = i];
        settled[nearest] = 1;
        for (int to = 0; to < 32; to++)
            if (least + length[nearest][to] < distance[to])
                distance[to] = least + length[nearest][to];
    }
    for (int to = 1; to < 32; to++) {
        int best = 99999;
        for (int from = 0; from < 32; from++)
            if (distance[from] + length[from][to] < best)
                best = distance[from] + length[from][to];
        CHECK(distance[to] == best);
    }
}
