# C++, disk and system kernels cannot run on a device, so this is an ordinary job.
workload:
  attributes: {command_wrap: false}
  build:
    files: [FILE]
    sources: FLAGS
  run: {program: workload}
  validate:
    match:
      passed: {expr: '^OUTPUT'}
