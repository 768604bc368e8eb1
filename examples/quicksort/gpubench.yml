# Cases with their expected output, in the form that `gpubench record` writes.
recorded:
  build: {files: [quicksort.c]}
  run:
    cases: {file: cases.jsonl}

# Without `count`, every combination: all 46,656 lists of six numbers from 1 to 6.
exhaustive:
  build: {files: [quicksort.c]}
  run:
    cases:
      generate:
        args: [&number {from: 1, to: 6}, *number, *number, *number, *number, *number]
  validate:
    reference: {files: [insertion.c]}
