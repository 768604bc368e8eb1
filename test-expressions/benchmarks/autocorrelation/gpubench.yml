autocorrelation:
  build: {files: [autocorrelation.c]}
  run:
    cases: {file: "@BUILDPATH@/cases.jsonl"}
  validate: {strict_device: true}
