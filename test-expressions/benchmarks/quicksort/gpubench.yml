quicksort:
  build: {files: [../../../examples/quicksort/quicksort.c]}
  run:
    cases: {file: "@BUILDPATH@/cases.jsonl"}
  validate: {strict_device: true}
