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
