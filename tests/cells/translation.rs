//! What the translator does beyond what the conformance suite shows, and its cache.

use super::{cell, counts, failed_ids, program, run_on, suite};

const AS_NATIVELY: &str = "{reference: {files: [p.c]}, audit: all, strict_device: true}";
const TWENTY: &str = "{generate: {args: [{from: 0, to: 19}]}}";

fn agrees_with_gcc(source: &str) {
    let run = run_on(&suite(source, TWENTY, AS_NATIVELY), "host,opencl").expect_status(0);
    let on_device: Vec<_> =
        run.cells().into_iter().map(|cell| counts(cell, ["on_device", "audited"])).collect();
    assert_eq!(on_device, [[20, 20]; 2], "{}", run.printed);
}

#[test]
fn a_cycle_with_several_entries_keeps_each_frame() {
    agrees_with_gcc(
        r#"
        #include <stdio.h>
        #include <stdlib.h>
        static double weigh(int n, float scale);
        static long (*volatile again)(int, long, long);
        __attribute__((noinline)) static long swap(int n, long a, long b) {
            volatile int kept[3] = {n, a, b};
            return n <= 0 ? a - 2 * b : again(n - 1, b, a) * 3 + (long)weigh(n - 3, 0.5f) + kept[n % 3];
        }
        __attribute__((noinline)) static double weigh(int n, float scale) {
            if (n == 13) exit(printf("left early\n"));
            return n <= 0 ? scale : swap(n - 2, n, 7) * scale + weigh(n - 4, scale + 1);
        }
        int main(int argc, char **argv) {
            again = swap;
            int n = atoi(argv[1]);
            printf("%ld\n", swap(n, 1, 2));
            printf(n & 1 ? "odd %ld\n" : "%lx\n", (long)weigh(n, 2));
        }"#,
    );
}

#[test]
fn misaligned_and_unforeseen_accesses_are_retried_on_the_device() {
    agrees_with_gcc(&program(
        r#"
        static volatile char bytes[40] = "abcdefghijklmnopqrstuvwxyz";
        *(volatile long *)(bytes + n) += n;
        static const char constant[] = "0123456789abcdefghijk";
        volatile long distance = constant - (char *)bytes;
        printf("%d %c\n", *(volatile int *)(bytes + n + 1), bytes == 0 ? 0 : *(char *)((long)bytes + distance + n));"#,
    ));
}

#[test]
fn loops_that_are_checked_in_advance_keep_their_meaning() {
    agrees_with_gcc(&program(
        r#"
        static unsigned cells[256];
        unsigned *volatile hidden = cells, *at = hidden, sum = 0;
        for (long i = 0; i < 256; i++) at[i] = i * n;
        for (unsigned char i = 250 - n; i != n; i++) sum = sum * 3 + at[i];
        for (unsigned i = -n - 1; i != n; i++) sum = sum * 5 + at[i + 30];
        for (int i = n; i >= -n; i -= 3) sum = sum * 7 + (at + 100)[i];
        for (long i = n * 9; i > 5; i -= 2) at[i] ^= at[i - 5] + sum;
        for (unsigned long i = 0; i <= n; i++) sum += at[i * n % 256] / (i + 1);
        for (int i = 0; i < 200; i++) if (i < n) sum += at[i * 12];
        for (char *p = (char *)at + n; p < (char *)at + 99; p += 5) sum += *(short *)p;
        for (int i = 0; i < 256; i++) sum = sum * 31 + at[i];
        printf("%u\n", sum);"#,
    ));
}

#[test]
fn loops_that_are_laid_out_anew_keep_their_meaning() {
    agrees_with_gcc(&program(
        r#"
        static volatile unsigned char cells[64];
        unsigned sum = n, at = 0;
        for (int i = 0; i < 64; i++) cells[i] = (i * 37 + n * 11) % 23;
        while (at < 60) {
            if (cells[at++] > 5) continue;
            for (int i = 0; i < 64; i++) {
                if (cells[i] == at % 23) {
                    for (int j = i; j < 64 && cells[j] != n; j++) sum = sum * 3 + cells[j];
                    if (sum % 7 == 0) goto done;
                    break;
                }
                if (sum % 97 == cells[i]) return printf("early %u\n", sum);
            }
            printf("%u ", sum);
        }
        done: printf("%u %u\n", sum, at);"#,
    ));
}

#[test]
fn comparisons_with_literals_order_as_strcmp_does() {
    agrees_with_gcc(&program(
        r#"
        static const char *const words[] = {"", "a", "ad", "add", "adds", "b", "\xe9t\xe9", "\xff"};
        const char *word = n < 8 ? words[n] : argv[1];
        int orders[] = {strcmp(word, ""), strcmp(word, "add"), strcmp(word, "\xe9t\xe9"),
                        strcmp(word, "12\0x"), strcmp("add", word), strcmp(word, "longer than twelve")};
        for (int i = 0; i < 6; i++) putchar("<=>"[1 + (orders[i] > 0) - (orders[i] < 0)]);"#,
    ));
}

#[test]
fn a_loop_that_leaves_memory_or_never_ends_fails_its_case() {
    let source = program(
        r#"
        static long cells[64];
        long *volatile hidden = cells, *at = hidden, sum = 0;
        for (long i = 0; i < 64; i++) at[i * (n == 1 ? 1L << 32 : n == 2 ? -1L << 28 : 1)] = i;
        for (long i = 0; i != 64 + (n == 3); i += 2) sum += at[i & 63] * sum + 1;
        for (long i = 0; i < 9; i++) sum += sum / (i - 5 + 20 * (n != 4));
        hidden[0] = sum;"#,
    );
    let cases = "{generate: {args: [{from: 0, to: 5}]}, timeout: 0.5}";
    let sandbox = suite(&source, cases, "{expect_exit: 0, audit: 0}");
    for device in ["host", "opencl"] {
        assert_eq!(failed_ids(cell(&run_on(&sandbox, device))), [2, 3, 4, 5], "{device}");
    }
}

#[test]
fn a_few_long_cases_are_deferred_and_still_judged() {
    let body = r#"unsigned x = n; for (long i = n % 50 ? 9 : n % 200 ? 900 : 9000; i && x; i--) x = x * 5 / 3 | 1;"#;
    let printing = |value| program(&format!(r#"{body} printf("%u\n", {value});"#));
    let sandbox = suite(
        &printing("x + (n % 5001 == 5000 || n == 9000)"),
        "{generate: {args: [{from: 0, to: 11999}]}}",
        "{reference: {files: [old.c]}}",
    );
    sandbox.write("suite/old.c", printing("x"));
    let run =
        sandbox.run(&["suite", "--no-bank", "--set", "device=opencl", "--set", "work_group=32"]);
    assert_eq!(failed_ids(cell(&run)), [5001, 9001, 10002]);
    assert_eq!(counts(cell(&run), ["on_device", "diverged"]), [11997, 0]);
}

#[test]
fn a_write_to_a_constant_array_dies_as_it_does_natively() {
    let source = program(
        r#"static const char text[] = "hello"; if (n) ((char *)text)[n] = 'x'; puts(text);"#,
    );
    let run = run_on(
        &suite(&source, "{generate: {args: [[0, 1]]}}", "{expect_exit: 0, audit: 0}"),
        "host",
    );
    assert_eq!(failed_ids(cell(&run)), [2]);
}

#[test]
fn the_operating_system_s_macros_are_defined() {
    agrees_with_gcc(&program(
        "#if __linux__ && __unix__ && linux && unix && __GLIBC__ == 2\nputs(\"GNU/Linux\");\n#endif",
    ));
}

#[test]
fn a_changed_or_newly_hiding_header_is_noticed() {
    let source = "#include \"limit.h\"\n".to_owned() + &program(r#"printf("%d\n", LIMIT);"#);
    let sandbox = suite(&source, "{}", "{}");
    let expression = r#"t: {build: {files: [p.c], cflags: "-I@SRCPATH@/inc"}, run: {cases: {list: [{args: ["0"], stdout: "1\n"}]}}, validate: {audit: 0, strict_device: true}}"#;
    sandbox.write("suite/gpubench.yml", expression);
    for (header, limit, status) in
        [("inc/limit.h", 1, 0), ("inc/limit.h", 2, 1), ("inc/limit.h", 1, 0), ("limit.h", 3, 1)]
    {
        sandbox.write(&format!("suite/{header}"), format!("#define LIMIT {limit}\n"));
        let run = run_on(&sandbox, "host").expect_status(status);
        assert_eq!(counts(cell(&run), ["failed", "diverged"]), [status as u64, 0]);
    }
}

#[test]
fn a_compile_error_fails_its_own_expression_only() {
    let sandbox = suite("int main(void) {\n  return missing;\n}\n", TWENTY, "{expect_exit: 0}");
    sandbox.write("suite/good/p.c", program("")).write(
        "suite/good/gpubench.yml",
        format!(
            "t: {{build: {{files: [p.c]}}, run: {{cases: {TWENTY}}}, validate: {{expect_exit: 0}}}}"
        ),
    );
    let run = run_on(&sandbox, "native").expect_status(1);
    assert!(run.printed.contains("p.c:2:10: error"), "{}", run.printed);
    let states = ["suite/t_cc", "suite/t_devicenative", "suite/good/t_devicenative"]
        .map(|name| run.result(name)["state"].clone());
    assert_eq!(states, ["FAILURE", "ERR_DEP", "SUCCESS"]);
}
