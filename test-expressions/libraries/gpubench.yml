# Real libraries, as Debian's libstb-dev, libxxhash-dev and uthash-dev install them.
# Every case is compared with the native build.

.strict: &strict
  validate: {expect_exit: 0, audit: all, strict_device: true}

.devices: &devices
  iterate: {device: {values: [host, opencl]}}

stb:
  <<: *strict
  build: {files: [images.c], sources: {ldflags: -lm}}
  run:
    <<: *devices
    cases: {generate: {args: [[1, 7, 24], [1, 16], {from: 1, to: 4}]}}

xxhash:
  <<: *strict
  build: {files: [hashes.c]}
  run:
    <<: *devices
    cases: {generate: {args: [[0, 1, 3, 4, 8, 9, 16, 17, 128, 129, 240, 241, 1024, 5000], [0, 1, 123456789012345]]}}

uthash:
  <<: *strict
  build: {files: [words.c]}
  run:
    <<: *devices
    cases:
      generate:
        stdin: {alphabet: "abcdef ", length: {from: 0, to: 4000}}
        count: 60
        seed: 1
