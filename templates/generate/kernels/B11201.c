/* Rotating a string by three reversals */
void kernel(void) {
    char text[1025], rotated[1025];
    for (int i = 0; i < 1024; i++)
        text[i] = (char)('a' + random_below(26));
    text[1024] = '\0';
    strcpy(rotated, text);
    int length = (int)strlen(rotated), cut = 1 + random_below(1000);
    int spans[3][2] = {{0, cut}, {cut, length}, {0, length}};
    for (int span = 0; span < 3; span++) {
        for (int low = spans[span][0], high = spans[span][1] - 1; low < high; low++, high--) {
            char kept = rotated[low];
            rotated[low] = rotated[high];
            rotated[high] = kept;
        }
    }
    CHECK(strncmp(rotated, text + cut, length - cut) == 0);
    CHECK(strncmp(rotated + length - cut, text, cut) == 0);
}
