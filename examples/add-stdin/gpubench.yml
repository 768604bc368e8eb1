# Each NAME.in in the folder is a case's standard input, and NAME.out is its expected output.
add:
  build: {files: [add.c]}
  run:
    cases: {dir: cases}
