brake:
  build: {files: [brake.c]}
  run:
    cases: {file: "@BUILDPATH@/cases.jsonl"}
  validate: {strict_device: true}
