fft:
  build: {files: [fft.c]}
  run:
    cases: {file: "@BUILDPATH@/cases.jsonl"}
  validate: {strict_device: true}
