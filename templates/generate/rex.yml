# The generator computed the expected checksums, so they judge any compiler or device.
checksums:
  build:
    files: &files [FILES]
  run:
    cases: {file: cases.csv}
  validate: {strict_device: true}

# Times the profile's compiler.
compile:
  build:
    files: *files
    sources: {cflags: -O2}
