//! The files that travel to a device.

use gpubench::cases::ReadOptions;

use crate::common::Sandbox;
use crate::support::*;

#[test]
fn a_case_carries_the_files_that_its_arguments_name() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("a", "AA").write("sub/b", "B");
    sandbox.write("c", "a 7 sub ./sub/b sub/new nowhere/new '' . /proc/self/stat /dev/stdin\n");
    let options = ReadOptions { has_oracle: true, attach_files: true };
    let blocks = blocks(&spec(&sandbox, "file: c"), options).unwrap();
    let expected =
        b"a\0\x02\0\0\0AA7\0\xff\xff\xff\xff./sub/b\0\x01\0\0\0Bsub/new\0\xff\xff\xff\xff";
    assert_eq!(blocks[0].record(0).files, expected);
}

#[test]
fn listed_files_have_the_names_that_the_program_opens() {
    let sandbox = Sandbox::with_empty_cache();
    sandbox.write("data/a", "AA").write("data/sub/b", "B").write("data/c", "1 named < input");
    sandbox.write("data/named", "").write("data/input", "").write("data/other", "");
    let spec = spec(&sandbox, "{file: data/c, files: [a, sub]}");
    assert_eq!(spec.shared_files().unwrap(), b"a\0\x02\0\0\0AAsub/b\0\x01\0\0\0B");
    assert_eq!(
        spec.inputs(),
        ["c", "a", "sub/b", "input", "named"].map(|name| sandbox.path("data").join(name))
    );
}
