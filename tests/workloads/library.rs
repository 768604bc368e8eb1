//! The built-in kernels, and users' own.

use std::process::Command;

use crate::common::Sandbox;
use crate::support::*;

const EVERY_KERNEL: &str = "1=82,2=10,3=4,4=4";
const SQUARES: &str = "/* Sums of odd numbers */
static uint32_t odd(uint32_t i) { return 2 * i + 1; }

void kernel(void)
{
    uint32_t n = random_below(1000), sum = 0;
    for (uint32_t i = 0; i < n; i++)
        sum += odd(i);
    CHECK(sum == n * n);
} // the end
";

/// A fault in each kernel's computation, which its check must notice.
const FAULTS: [(&str, &str, &str); 49] = [
    ("B11101", "text[i] > '9'", "text[i] > '8'"),
    ("B11201", "low < high;", "low < high - 1;"),
    ("B11202", "(3 - i)", "(4 - i)"),
    ("B11401", "to->balance += amount", "to->balance += amount | 1"),
    ("B11501", "links[i].next = *place", "links[i].next = NULL"),
    ("B11502", "leaf.key > (*place)->key", "leaf.key > root->key"),
    ("B11601", "child + 1 < end", "child + 2 < end"),
    ("B11602", "left < middle &&", "left <= middle &&"),
    ("B11603", "high = middle", "high = middle - 1"),
    ("B11604", "slots[at] = key", "slots[at ^ 1] = key"),
    ("B11701", "discs - 1, from, spare", "discs - 1, from, to"),
    ("B11801", "(falling | queen) >> 1", "falling >> 1"),
    ("B12101", "factor - quotient", "factor + quotient"),
    ("B12102", "carry >>= 32", "carry >>= 33"),
    ("B12201", "sums >> 2", "sums >> 3"),
    ("B12202", "0xedb88320", "0xedb88321"),
    ("B12301", "round < 32", "round < 3"),
    ("B12302", "parent[root] =", "parent[from] ="),
    ("B12401", "n += factor", "n += 2 * factor"),
    ("B12402", "exponent & 1", "exponent & 2"),
    ("B12501", "y * y", "y * y / 2"),
    ("B12601", "15 - round", "round"),
    ("B12602", "(uint8_t)run", "(uint8_t)(run & 7)"),
    ("B12701", "k == n", "k + 1 >= n"),
    ("B13101", "step < 12", "step < 4"),
    ("B13201", "cosine = cos(x)", "cosine = cosf(x)"),
    ("B13301", "stage < 16", "stage < 15"),
    ("B13401", "terms[2][i + j] +=", "terms[2][i + j] ="),
    ("B13501", "right[k][column]", "right[column][k]"),
    ("B13502", "column <= 16", "column < 16"),
    ("B13601", "? 4 : 2", "? 2 : 4"),
    ("B13602", "x4 = x + h * v3", "x4 = x + h * v"),
    ("B13701", "2 * at_middle + at_ends", "at_middle + 2 * at_ends"),
    ("B13801", "(y - mean_y) / n", "(y - mean_y) / (n + 1)"),
    ("B21001", "factor * words[i] + 1", "factor * words[i / 2] + 1"),
    ("B21101", "words[at] += i", "words[at] = i"),
    ("B21201", "words[at]++", "words[at ^ 1]++"),
    ("B22001", "next[i] = next[before]", "next[i] = 0"),
    ("B22101", "[i] = (sizes[slot] ^ i)", "[i] = (sizes[slot] | i)"),
    ("B31101", "words[i] = first + i", "words[i] = first ^ i"),
    ("B31201", "record = places[i] ^ salt", "record = i ^ salt"),
    ("B41101", "_exit(wanted)", "_exit(wanted + 1)"),
    ("B42101", "*= 3", "*= 2"),
    ("B43101", "last_signal = number;", "last_signal = SIGUSR1;"),
    ("B44101", "read(ends[0], received, sizeof received)", "read(ends[0], received, 4)"),
    ("C14101", "other.amount)", "0)"),
    ("C14401", "side * (side + 1) / 2", "side * side / 2"),
    ("C14601", "std::sort(keys.begin(),", "std::sort(keys.begin() + 64,"),
    ("C14701", "throw value", "throw value + 1"),
];

#[test]
fn every_corrupted_kernel_fails_its_own_check() {
    let sandbox = Sandbox::default();
    let list = generate(&sandbox, "kernels --list");
    assert_eq!(list.lines().map(|line| &line[..6]).collect::<Vec<_>>(), FAULTS.map(|f| f.0));
    for (code, right, wrong) in FAULTS {
        generate(&sandbox, &format!("kernels --model mc --mix {code}=100 -o {code}"));
        let (file, compiler) =
            if code < "C" { ("workload.c", "gcc") } else { ("workload.cpp", "g++") };
        let files = [file, "helpers.h"].map(|file| format!("{code}/{file}"));
        let file = files.iter().find(|file| sandbox.read(file).contains(right)).expect(right);
        sandbox.write(file, sandbox.read(file).replacen(right, wrong, 1));
        let output = Command::new(build(&sandbox.path(code), compiler)).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.starts_with(&format!("kernel {code} failed")), "{code}: {said}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn native_kernels_are_clean_and_run_as_a_job() {
    let sandbox = Sandbox::default();
    generate(&sandbox, &format!("kernels --model mc --mix {EVERY_KERNEL} -o all"));
    let clang = format!("{} --driver-mode=g++", crate::common::clang());
    for compiler in [&clang, "g++ -fsanitize=address,undefined -fno-sanitize-recover=all"] {
        let output = printed(Command::new(build(&sandbox.path("all"), compiler)).output().unwrap());
        assert_eq!(output, "490 kernels passed\n");
    }
    let run = sandbox.run(&["all", "-k", "workload"]).expect_status(0);
    assert_eq!(run.result("all/workload")["output"], "490 kernels passed\n");
}

#[test]
fn a_user_s_kernel_joins_the_library_however_it_was_saved() {
    let sandbox = Sandbox::default();
    sandbox.write("plain/B50001-squares.c", SQUARES).write("plain/README", "no kernel");
    let saved = format!("\u{feff}{}", SQUARES.trim_end().replace('\n', "\r\n"));
    sandbox.write("saved/B50001.c", saved);
    for folder in ["plain", "saved"] {
        let arguments = format!("--lines 300 --mix user=75,B12202=25 --kernels {folder}");
        let report = generate(&sandbox, &format!("kernels {arguments} -o out/{folder}"));
        assert!(report.contains("B50001  75.00%") && report.contains("Sums of odd"), "{report}");
    }
    assert_eq!(contents(&sandbox.path("out/plain")), contents(&sandbox.path("out/saved")));
    assert_clean_and_right(&sandbox.path("out/plain"));
}

#[test]
fn a_faulty_kernel_file_is_named() {
    let sandbox = Sandbox::default();
    let long = format!("void kernel(void) {{\n{}}}", "CHECK(1);\n".repeat(101));
    for (file, text, message) in [
        ("a/squares.c", SQUARES, "a/squares.c: a kernel's name starts with its code"),
        ("b/B11601.c", SQUARES, "b/B11601.c: there is already a kernel B11601"),
        ("c/B50001.c", "int main(void) {}", "c/B50001.c: it must end with `void kernel"),
        ("d/B50001.c", "void kernel(void) {}", "d/B50001.c: it never checks"),
        ("e/B50001.c", &long, "over the limit of 100"),
        ("f/B50001.txt", SQUARES, "f has no kernels"),
        ("g/B50001.cpp", SQUARES, "that of a C++ kernel with C"),
    ] {
        sandbox.write(file, text);
        assert_refused(&sandbox, &format!("kernels --list --kernels {}", &file[..1]), message);
    }
}
