use std::collections::BTreeSet;

use gpubench::generate::rex::measure;

use crate::common::Sandbox;
use crate::support::*;

#[test]
fn programs_are_clean_and_print_the_checksums_that_the_generator_computed() {
    let sandbox = Sandbox::default();
    let shapes = [
        "--lines 1500 --files 3",
        "--lines 400 --structures while=25,do-while=25,do-break=25,for=25 --depth 9=100",
        "--lines 400 --structures switch=40,else-if=40,do-break=20 --breadth 0=20,1=40,3=40",
        "--lines 500 --structures switch=100 --breadth 1=100 --depth 120=100",
    ];
    for (index, shape) in shapes.iter().enumerate() {
        generate(&sandbox, &format!("rex {shape} --cases 4 --seed {index} -o p{index}"));
        assert_clean_and_right(&sandbox.path(&format!("p{index}")));
    }
}

#[test]
fn programs_agree_on_every_device() {
    let sandbox = Sandbox::default();
    generate(&sandbox, "rex --lines 400 --files 2 --count 2 -o rex");
    assert_devices_agree(&sandbox, "rex", "checksums", 2);
}

#[test]
fn a_miscompiled_program_fails_and_the_compiler_is_timed() {
    let sandbox = Sandbox::default();
    generate(&sandbox, "rex --lines 300 --cases 4 -o rex");
    sandbox.write("rex/state.h", sandbox.read("rex/state.h").replace("int8_t i8", "uint8_t i8"));
    let run = sandbox.run(&["rex", "--set", "device=native"]).expect_status(1);
    assert_eq!(run.cells()[0]["cases"]["failed"], 4);
    assert_eq!(run.result("rex/compile")["state"], "SUCCESS");
}

#[test]
fn every_case_has_another_checksum() {
    let sandbox = Sandbox::default();
    generate(&sandbox, "rex --lines 5000 --cases 200 -o rex");
    let cases = sandbox.read("rex/cases.csv");
    let checksums: BTreeSet<_> = cases.lines().skip(1).map(|line| line.split(',').nth(1)).collect();
    assert_eq!(checksums.len(), 200);
}

#[test]
fn a_seed_always_gives_the_same_bytes() {
    let sandbox = Sandbox::default();
    for threads in ["1", "5"] {
        let mut command = sandbox.gpubench(&["generate", "rex", "--lines", "12000", "--seed", "7"]);
        printed(command.args(["-o", threads]).env("RAYON_NUM_THREADS", threads).output().unwrap());
        let bytes = contents(&sandbox.path(threads)).into_values().collect::<Vec<_>>().concat();
        assert_eq!(&blake3::hash(&bytes).to_hex()[..16], "34b03c0403176f16");
    }
}

#[test]
fn one_of_several_programs_can_be_made_again_from_its_seed() {
    let sandbox = Sandbox::default();
    generate(&sandbox, "rex --lines 500 --seed 7 --count 3 -o many");
    generate(&sandbox, "rex --lines 500 --seed 8 -o one");
    assert_eq!(sandbox.read("many/seed8/part0.c"), sandbox.read("one/part0.c"));
    assert_ne!(sandbox.read("many/seed9/part0.c"), sandbox.read("one/part0.c"));
}

#[test]
fn the_size_is_within_two_per_cent_whatever_the_shape() {
    let sandbox = Sandbox::default();
    let shapes = [
        "",
        "--files 50",
        "--breadth 1000=100 --depth 3=100 --structures switch=100",
        "--breadth 2=100 --depth 120=100",
        "--breadth 1=100 --depth 1=100",
    ];
    for shape in shapes {
        for lines in [5000, 31_000] {
            generate(&sandbox, &format!("rex --lines {lines} {shape} --cases 1 --force -o rex"));
            assert_size(&sandbox.path("rex"), lines);
        }
    }
}

#[test]
fn the_text_has_the_distributions_asked_for() {
    let sandbox = Sandbox::default();
    let (breadths, depths) = ("2=50,3=30,7=20", "1=0.1,2=0.3,4=0.6");
    let structures = "if=10,if-else=20,switch=30,do-break=15,for=25";
    let asked = format!("--breadth {breadths} --depth {depths} --structures {structures}");
    generate(&sandbox, &format!("rex --lines 10000 {asked} -o rex"));
    let shape = measure(&files_ending(&sandbox.path("rex"), &["c"])).unwrap().shape;
    assert!(shape.breadths().difference(&breadths.parse().unwrap()) < 0.03);
    assert!(shape.depths().difference(&depths.parse().unwrap()) < 0.03);
    assert!(shape.structures().difference(&structures.parse().unwrap()) < 0.03);
}

#[test]
fn a_clone_has_the_shape_of_its_original_and_says_truly_how_close() {
    let sandbox = Sandbox::default();
    for original in ["/usr/include/jsmn.h", "/usr/include/stb/stb_truetype.h"] {
        let report =
            generate(&sandbox, &format!("rex --lines 10000 --like {original} --force -o c"));
        let real = measure(&[original.into()]).unwrap().shape;
        let clone = measure(&files_ending(&sandbox.path("c"), &["c"])).unwrap();
        assert_eq!(clone.unparsed, [""; 0]);
        let breadth = real.breadths().difference(&clone.shape.breadths());
        let depth = real.depths().difference(&clone.shape.depths());
        assert!(breadth < 0.05 && depth < 0.05, "{report}");
        assert!(report.contains(&format!("Db = {breadth:.4}, Dd = {depth:.4}")), "{report}");
    }
}

#[test]
fn an_original_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::default();
    let text = "int f(int x) {\n  if (x) {\n    x++;\n  }\n  return x;\n}\n";
    sandbox.write("plain.c", text);
    sandbox.write("saved.c", format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    let clone = |name| generate(&sandbox, &format!("rex --lines 200 --like {name} --force -o c"));
    assert_eq!(clone("plain.c"), clone("saved.c"));
}

#[test]
fn bad_requests_are_refused_and_write_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write("prose.c", "Not a program at all.\n");
    sandbox.write("deep.c", format!("void f(int x) {{\n{}x++; }}", "if (x) ".repeat(5000)));
    for (arguments, message) in [
        ("--lines 99", "100..=1000000000"),
        ("--lines 1000000000 --count 2", "over the limit"),
        ("--lines 500 --files 6", "too few for 6 files"),
        ("--lines 500 --breadth 1=50,2=40", "add up to 90"),
        ("--lines 500 --breadth 1=150,2=-50", "`-50` is not a share"),
        ("--lines 500 --breadth 1=50,1=50", "given twice"),
        ("--lines 500 --breadth 0=100", "no room for statements"),
        ("--lines 500 --depth 0=100", "depth 0 is not from 1 to 120"),
        ("--lines 500 --structures goto=100", "no such structure"),
        ("--lines 500 --like absent.c", "cannot read absent.c"),
        ("--lines 500 --like prose.c", "prose.c: found no C function"),
        ("--lines 500 --like deep.c", "deep.c: line 2: blocks nest deeper"),
    ] {
        assert_refused(&sandbox, &format!("rex {arguments} -o out"), message);
        assert!(!sandbox.path("out").exists());
    }
}
