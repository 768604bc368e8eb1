# Every kernel checks its own result, so no case is run again natively.
workload:
  build:
    files: [FILE]
    sources: FLAGS
  run:
    cases: {CASES, timeout: TIMEOUT}
    # ITERATE
  validate:
    expect_exit: 0
    strict_device: true
    audit: 0

# Times the profile's compiler.
compile:
  build:
    files: [FILE]
    sources: {cflags: -O2, ldflags: -lm}
