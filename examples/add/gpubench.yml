# Cases as rows of a table. Every column but id, stdin, stdout and exit is an argument.
table:
  build: {files: [add.c]}
  run:
    cases: {file: cases.csv}

# Cases written in place.
inline:
  build: {files: [add.c]}
  run:
    cases:
      list:
        - {args: ["1", "2"], stdout: "3\n"}
        - {args: ["-7", "+7"], stdout: "0\n"}
        - {id: one-argument, args: ["1"], stdout: "", exit: 2}
