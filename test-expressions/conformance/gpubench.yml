# C conformance: each program prints what it sees, and every case is compared with the native build.
# On a GPU:  gpubench run test-expressions/conformance --set device=gpu

.strict: &strict
  validate: {expect_exit: 0, audit: all, strict_device: true}

.devices: &devices
  iterate: {device: {values: [host, opencl]}}

# The argument seeds the program's random choices.
.seeded: &seeded
  <<: *devices
  cases: {generate: {args: [{from: 1, to: 40}]}}

control:
  <<: *strict
  tag: [language]
  build: {files: [language/control.c]}
  run: *seeded

data:
  <<: *strict
  tag: [language]
  build: {files: [language/data.c]}
  run: *seeded

old:
  <<: *strict
  tag: [language]
  build: {files: [language/old.c, language/old_helpers.c], sources: {cflags: -std=gnu89}}
  run:
    <<: *devices
    cases:
      list:
        - {args: ["1.25"], stdin: "12 monkeys\nand a line that is longer than the buffer\n\nlast"}
        - {args: ["-1e3"]}

void_main:
  <<: *strict
  tag: [language]
  build: {files: [language/void_main.c], sources: {cflags: -std=c99}}
  run:
    <<: *devices
    cases: {list: [{stdin: "one\ntwo\n"}, {stdin: ""}]}

large:
  <<: *strict
  tag: [language]
  build: {files: [language/large.c]}
  run:
    <<: *devices
    cases:
      list:
        - {args: [stack, "10"]}
        - {args: [stack, "2000"]}
        - {args: [stack, "50000"]}
        - {args: [heap, "100"]}
        - {args: [heap, "1000000"]}
        - {args: [heap, "50000000"]}

statics:
  <<: *strict
  tag: [language]
  build: {files: [language/statics.c]}
  run:
    <<: *devices
    cases: {list: [{args: ["1000"]}, {args: ["1000"]}, {args: ["100000"]}, {args: ["10"]}]}

strings:
  <<: *strict
  tag: [library]
  build: {files: [library/strings.c]}
  run:
    <<: *devices
    cases:
      generate:
        args:
          - ["", a, aab, "Cabé", abcab, "a,b;;c", "Hello, World", "hello, world!"]
          - ["", a, ab, AB, ",;", "é", "hello, World"]

stdlib:
  <<: *strict
  tag: [library]
  build: {files: [library/stdlib.c]}
  run:
    <<: *devices
    cases: {generate: {args: [{from: 1, to: 12}]}}

options:
  <<: *strict
  tag: [library]
  build: {files: [library/options.c]}
  run: *seeded

dates:
  <<: *strict
  tag: [library]
  build: {files: [library/dates.c]}
  run: *seeded

streams:
  <<: *strict
  tag: [library]
  build: {files: [library/streams.c]}
  run:
    <<: *devices
    cases:
      generate:
        args: [{from: 0, to: 5}]
        stdin:
          values:
            - ""
            - "a\n"
            - "first line\na banana\n\nno final newline"
            - "This line is longer than the first buffer that getline allocates, which holds 120 bytes,
              so that getline has to grow that buffer.\n"

files:
  <<: *strict
  tag: [library]
  build: {files: [library/files.c]}
  run:
    <<: *devices
    cases:
      cwd: library/data
      files: [listed.txt]
      list: [{args: [stock.txt]}, {args: [missing.txt]}, {args: [listed.txt]}, {args: [./stock.txt]}]

math_exact:
  <<: *strict
  tag: [library]
  build: {files: [library/math.c], sources: {ldflags: -lm}}
  run: *seeded

math_elementary:
  <<: *strict
  tag: [library]
  build: {files: [library/math.c], sources: {cflags: -DELEMENTARY, ldflags: -lm}}
  run: *seeded

printf:
  <<: *strict
  tag: [property]
  build: {files: [properties/printf.c]}
  run: *seeded

scanf:
  <<: *strict
  tag: [property]
  build: {files: [properties/scanf.c]}
  run:
    <<: *devices
    cases:
      generate:
        args: [{from: 1, to: 40}]
        stdin: ["12 -0x1f abc 3.5e 1e+x infx infinity na 077 .5 . - +4 0x nan 1e5 word\n99"]

strtod:
  <<: *strict
  tag: [property]
  build: {files: [properties/strtod.c]}
  run: *seeded
