jsmn:
  build: {files: [../../../examples/jsmn/summary.c]}
  run:
    cases: {file: "@BUILDPATH@/cases.jsonl"}
  validate: {strict_device: true}
