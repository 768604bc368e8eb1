int main(int argc, char **argv) {
    u32 seed = argc > 1 ? (u32)strtoul(argv[1], NULL, 10) : 0, checksum = 0;
    for (u32 part = 0; parts[part]; part++)
        checksum += run_steps(parts[part], seed + part);
    printf("%08x\n", (unsigned)checksum);
    return 0;
}
